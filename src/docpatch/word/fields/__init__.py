"""Fields, links and tables of contents."""
