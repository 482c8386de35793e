"""From files to memories. `pipeline.py` runs the steps, and `formats` has one importer for each format."""
