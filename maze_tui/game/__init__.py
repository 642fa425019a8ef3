"""The two ways to play: a match against the learner, and the levels."""
