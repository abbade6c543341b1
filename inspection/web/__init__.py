"""How a request reaches a view: the WSGI entry, body parsing and errors."""
