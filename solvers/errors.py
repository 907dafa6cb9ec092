"""The one exception that is the input's fault. Any other is a bug of ours."""


class Refusal(ValueError):
    """The input cannot be used. The message names the cause, in words for the user."""
