"""Home Assistant's side of commands that need no lesson."""
