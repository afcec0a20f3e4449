"""Makes the small fitted files that ship inside the engine."""
