"""A real Home Assistant with a small house, simulated satellites and Own Words."""
