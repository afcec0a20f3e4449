"""Commands that need no lesson: Home Assistant's sentences with this house's names."""
