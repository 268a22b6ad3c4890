"""The one error that reaches users."""


class UserError(Exception):
    """Something that the user can put right. It is shown as one line, with exit status 2."""
