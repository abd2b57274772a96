"""The library of lemmas that papers use without proof."""

from pathlib import Path

from verify import Paper, load

LIBRARY = Paper(
    title="Standard lemmas",
    summary="Lemmas that papers use without proof.",
    results=load(Path(__file__).with_name("std.claims.toml")),
)
