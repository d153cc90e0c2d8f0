"""The project's speed, side by side with what users would otherwise run."""
