"""Sections and their page setup."""
