"""Checks each step of a patch, and the file as written. It imports no operation and shares no code with the editors."""
