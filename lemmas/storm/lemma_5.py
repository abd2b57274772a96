"""Lemma 5: Lemma 2 with the variance in place of the second moment. Its constants come about in the same way."""

from typing import Any

from verify import Claim

from ..experiments import grid, storm
from .lemma_2 import DRIFT, WHOLE, derive, derive_improved
from .setting import ONE_STEP, SUPPLEMENT

WITH_VARIANCE: dict[str, Any] = {
    **ONE_STEP,
    "scalars": ["L", "eta", "c", "sigma"],
    "samples": {"f": ["mean(F)", "smooth(L)", "variance(sigma)"]},
}

CLAIM = Claim(
    "storm/lemma-5",
    source=f"{SUPPLEMENT}, Lemma 5",
    note="for t >= 2, given the past",
    **WITH_VARIANCE,
    show=f"E(norm(eps1)^2)/eta <= 2*c^2*eta^3*sigma^2 + {DRIFT}",
    derivation=derive,
    experiments=list(storm.one_step(grid.bounded_variance(), with_sigma=True)),
)

IMPROVED = CLAIM.replace(
    name="storm/lemma-5-improved",
    note="for any weight p > 0, with d kept whole",
    revises=CLAIM,
    scalars=[*CLAIM.fields["scalars"], "p"],
    assume=[*ONE_STEP["assume"], "p > 0"],
    show=f"E(norm(eps1)^2)/eta <= (1 + p)*c^2*eta^3*sigma^2 + {WHOLE}",
    derivation=derive_improved,
    experiments=list(storm.one_step(grid.bounded_variance(), with_sigma=True, p=1)),
)
