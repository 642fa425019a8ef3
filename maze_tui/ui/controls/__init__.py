"""Groups of keys, each with the actions that they run. A screen takes the groups that it needs."""
