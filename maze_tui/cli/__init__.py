"""One module for each command: `declare` adds its options and `run` carries it out."""
