"""Sidecar files: text, Markdown, CSV and an index. None is ever read back into a document."""
