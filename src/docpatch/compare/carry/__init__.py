"""Carries changes from one version of a document to another, directly or as tracked changes."""
