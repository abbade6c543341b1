"""The bin: deleting into it, restoring from it, and emptying it."""
