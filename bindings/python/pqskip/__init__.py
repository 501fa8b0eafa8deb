"""Finds any id, word or substring in a table of Parquet files, reading only the pages that may hold it."""

from pqskip._errors import Error, FileError, TableWarning, UsageError
from pqskip._native import Rows, Table, __version__

__all__ = ["Error", "FileError", "Rows", "Table", "TableWarning", "UsageError", "__version__"]
