"""Running the user's own Gymnasium loop in a process of its own, and noting what it does."""
