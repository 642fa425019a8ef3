"""Algorithm files with one mistake each. `--algorithm FILE.py` runs them like any other."""
