"""Finding the words inside lessons, and hearing them in new combinations."""
