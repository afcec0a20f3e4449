"""Sound to decision. Nothing here knows Home Assistant or reads a clock."""
