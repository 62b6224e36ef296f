"""The one error whose text is meant for a person."""


class Refusal(Exception):
    """Something cannot be done. The message names the cause, and the fix where there is one."""


def cause_of(error: Exception) -> str:
    """An error's own words, without Python's errno prefix."""
    return (isinstance(error, OSError) and error.strerror) or str(error) or type(error).__name__
