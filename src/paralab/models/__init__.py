"""Everything that loads or runs a neural model."""
