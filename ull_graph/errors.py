"""The errors that a user can act on. The command line prints them as one line, with no traceback."""


class UllGraphError(Exception):
    """Something is wrong with the input, the options or the store; the message says what to do."""


class InputError(UllGraphError):
    """A fault at a known place in a file."""

    def __init__(self, file: object, line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file, self.line, self.cause = str(file), line, cause

    def __str__(self) -> str:
        return f"{self.file}: {self.cause}" if self.line is None else f"{self.file}:{self.line}: {self.cause}"
