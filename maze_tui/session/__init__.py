"""Runs that are being watched: they take commands and publish frames. Nothing here draws."""
