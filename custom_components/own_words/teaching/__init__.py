"""The one dialogue (heard, acted, asked, corrected, learned) and its lessons."""
