"""Finds a taught name in a stream that never ends."""
