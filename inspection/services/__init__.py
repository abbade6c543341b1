"""Every write is one keyword-only function here, shared by pages, the API and workers."""
