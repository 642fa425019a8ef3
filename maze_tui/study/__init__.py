"""Judging runs: against the exact answer, against each other, and other people's."""
