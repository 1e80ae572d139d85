"""The one error that paralab raises on purpose."""


class InputError(ValueError):
    """A text, file, setting or model name that the user can mend. The message names the cause."""
