"""Turning text into the terms that recall matches."""
