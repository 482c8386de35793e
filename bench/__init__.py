"""Measures recall on labelled suites. Use it through the `bench` command; it has no public Python surface."""
