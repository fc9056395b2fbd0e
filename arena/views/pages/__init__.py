"""HTML pages, and the SVG that they hold."""
