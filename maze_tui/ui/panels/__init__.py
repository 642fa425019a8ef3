"""What the panels say: plain functions from the record of a step to lines."""
