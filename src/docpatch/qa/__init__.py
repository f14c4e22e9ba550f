"""Layout checks that need no office application."""
