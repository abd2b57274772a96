"""The experiments of the papers, from `simulations`. `verify/bundled.py` says why it goes by another name."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from simulations import adam, grid, storm
else:
    from verify.bundled.simulations import adam, grid, storm

__all__ = ["adam", "grid", "storm"]
