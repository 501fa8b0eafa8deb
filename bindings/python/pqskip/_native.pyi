from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, TypeAlias, final

_Path: TypeAlias = str | PathLike[str]
_Names: TypeAlias = str | Sequence[str]
_Parameters: TypeAlias = Sequence[object] | Mapping[str, object]

__all__ = ["Rows", "Table", "__version__", "run_command"]
__version__: str

@final
class Table:
    def __new__(
        cls,
        path: _Path | Sequence[_Path],
        *,
        index_dir: _Path | None = None,
        cache: _Path | None = None,
        ignore_tags: bool = False,
        time_zone: str | None = None,
        storage_options: dict[str, str] | None = None,
    ) -> Table: ...
    def index(
        self,
        *,
        bloom: _Names | None = None,
        tokens: _Names | None = None,
        substrings: _Names | None = None,
        bounds: _Names | None = None,
        drop: _Names | None = None,
        fpp: float | None = None,
        per_file: bool = False,
    ) -> dict[str, Any]: ...
    def prune(self, where: str, params: _Parameters | None = None) -> dict[str, Any]: ...
    def find(
        self,
        where: str,
        params: _Parameters | None = None,
        *,
        columns: _Names | None = None,
        limit: int | None = None,
    ) -> Rows: ...
    def count(self, where: str, params: _Parameters | None = None) -> int: ...
    def verify(self) -> dict[str, Any]: ...

@final
class Rows:
    @property
    def columns(self) -> list[str]: ...
    def __arrow_c_schema__(self) -> object: ...
    def __arrow_c_stream__(self, requested_schema: object | None = None) -> object: ...

def run_command(arguments: Sequence[str]) -> int: ...
