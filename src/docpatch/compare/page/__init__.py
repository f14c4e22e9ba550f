"""A comparison as HTML, for a person. It is built as a tree, so a document's text can only ever be text."""
