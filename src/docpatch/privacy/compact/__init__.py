"""The compact forms of views, in modules of their names."""
