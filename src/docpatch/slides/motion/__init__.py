"""Animation, transitions and media."""
