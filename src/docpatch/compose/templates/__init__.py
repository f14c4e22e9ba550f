"""Fills a template's {{fields}}, merge fields and controls, once or for each row of a list."""
