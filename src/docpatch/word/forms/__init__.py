"""Content controls, their bound XML, and legacy form fields."""
