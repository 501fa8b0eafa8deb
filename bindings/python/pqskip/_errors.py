class Error(Exception):
    """The base of pqskip's exceptions."""

    __module__ = "pqskip"


class UsageError(Error, ValueError):
    """A wrong call or predicate."""

    __module__ = "pqskip"


class FileError(Error, OSError):
    """A file could not be read or written, or failed `Table.verify`."""

    __module__ = "pqskip"


class TableWarning(UserWarning):
    """Something cost speed, such as a stale index, or a file was left out of the table."""

    __module__ = "pqskip"
