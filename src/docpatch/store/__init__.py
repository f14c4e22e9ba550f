"""The three versions of a document, with their lock, journal, audit records and backups.

Files are opaque here: nothing in this package parses a document.
"""
