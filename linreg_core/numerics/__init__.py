"""What makes the fits exact and quick. The lessons can be followed without reading any of it."""
