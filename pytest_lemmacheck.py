"""The pytest plugin. Every project in the environment loads it, so it imports `verify` only for a claim file."""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("lemmacheck")
    group.addoption("--claim-timeout", type=float, default=60.0, help="seconds of search for each claim")
    group.addoption("--claim-seed", type=int, default=0, help="seed of the simulations")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.File | None:
    if not file_path.name.lower().endswith(".claims.toml"):
        return None
    try:
        from verify.command.collecting import ClaimFile
    except ModuleNotFoundError as error:
        if error.name not in ("verify", "verify.command", "verify.command.collecting"):
            raise
        return HiddenPackage.from_parent(parent, path=file_path)
    return ClaimFile.from_parent(parent, path=file_path)


class HiddenPackage(pytest.File):
    def collect(self) -> list[pytest.Item]:
        raise self.CollectError(
            "a module `verify` of this project hides lemmacheck's. Rename it, or run `verify check` on this file."
        )
