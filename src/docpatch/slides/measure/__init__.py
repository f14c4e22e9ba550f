"""Where text falls when a slide is drawn."""
