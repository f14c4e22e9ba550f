"""The views of properties and hidden content."""
