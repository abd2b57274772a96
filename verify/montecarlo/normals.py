"""numpy's normal numbers, from numba's copy of the same algorithm, which is faster."""

from typing import Any

import numpy as np

from .compiling import Compiled


def _fill(rng: np.random.Generator, out: Any) -> None:
    for i in range(len(out)):
        out[i] = rng.standard_normal()


_compiled = Compiled(_fill)


class Generator(np.random.Generator):
    def standard_normal(self, size: Any = None, *args: Any, **options: Any) -> Any:
        if size is None or args or options:
            return super().standard_normal(size, *args, **options)
        _compiled(self, (out := np.empty(size)).reshape(-1))
        return out
