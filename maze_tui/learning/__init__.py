"""The update rules, the heuristics, and a run with its history."""
