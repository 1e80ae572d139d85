"""Paper B's experiments: the study `selective`."""
