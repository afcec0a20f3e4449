"""A real Home Assistant with a small house and Own Words in it."""
