"""The screens, which share their frame and their keys."""
