"""`create` and templates, by way of ordinary operations."""
