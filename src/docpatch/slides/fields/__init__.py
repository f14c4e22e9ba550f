"""Fields and links."""
