"""The machinery of a study: settings, the notebook runner, resuming, tables and figures."""
