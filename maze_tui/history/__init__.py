"""A run and its past: rewinding, breakpoints, why, saving and logs."""
