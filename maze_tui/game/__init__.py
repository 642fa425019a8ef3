"""The two ways to play: the levels of the campaign, and a duel against a learner."""
