"""Rebuilds what the semantic profile ships: the reader's adapter and the fitted gate."""
