"""The two ways to play: the levels of the campaign, and a match against a learner."""
