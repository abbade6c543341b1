"""Wake-up messages from the web process to the workers."""
