"""The packages `lemmas` and `simulations` that are installed beside this one, under names of their own.

A user may well have a `lemmas.py`. Imported as `verify.bundled.lemmas`, ours neither hides it nor is hidden by it.
"""

from pathlib import Path

__path__ = [str(Path(__file__).parent.parent)]
