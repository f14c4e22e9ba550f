"""Runs a patch: resolve, check, edit, write and verify."""
