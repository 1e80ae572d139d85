"""The experiments of paper A: variations on a study, measured and set against its claims."""
