"""The Wyoming door: a speech-to-intent server over a profile."""
