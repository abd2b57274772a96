"""Collect `*.claims.toml` under pytest, as one test for each claim."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ..claims.claim import Claim
from ..claims.sources import read_file
from ..language.errors import InputError, printable
from ..running.runner import assert_claim


class ClaimFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            claims = read_file(self.path)
        except InputError as error:
            raise self.CollectError(str(error)) from None
        return (ClaimItem.from_parent(self, name=printable(claim.name), claim=claim) for claim in claims)


class ClaimItem(pytest.Item):
    def __init__(self, *, claim: Claim, **options: Any) -> None:
        super().__init__(**options)
        self.claim = claim

    def runtest(self) -> None:
        result = assert_claim(self.claim, timeout=self.config.option.claim_timeout, seed=self.config.option.claim_seed)
        for warning in result.warnings:
            warnings.warn_explicit(printable(warning), UserWarning, str(self.path), 0)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, AssertionError | InputError):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
