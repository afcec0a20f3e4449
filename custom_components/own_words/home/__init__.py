"""The house: what a frame means in Home Assistant, who did what, what is safe."""
