"""The rules for Word documents."""
