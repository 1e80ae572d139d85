"""Views of why each word was chosen, for the notebooks and the explorer."""
