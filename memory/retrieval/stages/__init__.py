"""One module for each stage of a recall. `pipeline.py` runs them in order."""
