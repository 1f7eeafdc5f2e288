"""Still pictures: SVG in the course's palette."""
