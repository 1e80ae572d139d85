"""Corpora: reading files, splitting them, and the starter corpus."""
