"""Builds the release zip, and installs it as a new user would."""
