"""Compares two packages as written. It imports no operation and shares no code with the editors."""
