"""Machine code from numba, through its cache on disk where that works."""

import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from types import ModuleType
from typing import Any

from numba import njit
from platformdirs import user_cache_path

from ..storage.files import write_whole


class Compiled:
    """A damaged or unwritable cache costs a compilation, and nothing else."""

    def __init__(self, function: Callable[..., None], **options: Any) -> None:
        self.uncached = njit(nogil=True, **options)(function)
        self.cached = None
        with suppress(RuntimeError, OSError):  # numba found no folder that it may write to
            self.cached = njit(cache=True, nogil=True, **options)(function)

    def __call__(self, *arguments: Any) -> None:
        if self.cached is not None:
            try:
                self.cached(*arguments)
                return
            except Exception:  # unpickling a damaged file can raise anything; the function itself has not started
                with suppress(Exception):
                    self.cached.recompile()  # which empties the cache, for the next run
                self.cached = None
        self.uncached(*arguments)


@cache
def compiled_step(source: str) -> Compiled:
    """The function `advance` of a generated source. numba keeps its cache beside the source's file."""
    module = ModuleType(f"_lemmacheck_{sha256(source.encode()).hexdigest()[:32]}")
    path = user_cache_path("lemmacheck") / f"{module.__name__}.py"
    with suppress(OSError):
        if not path.exists():
            write_whole(path, source)
    sys.modules[module.__name__] = module  # where numba looks for it when it loads from the cache
    exec(compile(source, path, "exec"), module.__dict__)
    return Compiled(module.advance, error_model="numpy", fastmath={"contract", "arcp"})
