"""DrawingML, which slides, charts and pictures share."""
