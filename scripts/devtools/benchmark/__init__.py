"""Measures the product against its targets and its baselines."""
