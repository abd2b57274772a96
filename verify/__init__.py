"""Prove, refute and simulate the lemmas of stochastic-optimisation papers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .claims.claim import Claim as Claim
    from .claims.claim import Finding as Finding
    from .claims.papers import Paper as Paper
    from .claims.sources import load as load
    from .constants.derivation import Constant as Constant
    from .constants.derivation import Derivation as Derivation
    from .constants.derivation import maximise as maximise
    from .explain.results import Result as Result
    from .language.errors import InputError as InputError
    from .models.problems import Noise as Noise
    from .models.problems import Oracle as Oracle
    from .models.problems import Problem as Problem
    from .montecarlo.experiment import Experiment as Experiment
    from .running.runner import assert_claim as assert_claim
    from .running.runner import best as best
    from .running.runner import best_all as best_all
    from .running.runner import check as check
    from .running.runner import check_all as check_all
    from .running.runner import simulate as simulate

__version__ = "0.2.0"
_HOMES = {
    "claims.claim": ("Claim", "Finding"),
    "claims.papers": ("Paper",),
    "claims.sources": ("load",),
    "constants.derivation": ("Constant", "Derivation", "maximise"),
    "explain.results": ("Result",),
    "language.errors": ("InputError",),
    "models.problems": ("Noise", "Oracle", "Problem"),
    "montecarlo.experiment": ("Experiment",),
    "running.runner": ("assert_claim", "best", "best_all", "check", "check_all", "simulate"),
}
__all__ = sorted(name for names in _HOMES.values() for name in names)


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command starts at once."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f".{module}", __name__), name)
    raise AttributeError(f"module 'verify' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__
