"""Pictures, charts and the other objects in a paragraph."""
