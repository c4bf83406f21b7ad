"""What goes over HTTP, for clients and for workers."""
