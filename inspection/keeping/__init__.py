"""Checking, copying out and bringing back all that an installation stores."""
