"""Word documents: addresses, views and operations."""
