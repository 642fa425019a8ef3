"""The grid and its rules, file formats, generators and the exact solver."""
