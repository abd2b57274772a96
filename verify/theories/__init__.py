"""Trusted data: what the names, operations and properties of the language mean.

Each module of this folder has a list `DECLARES`. A new module needs no other mention.
"""

from importlib import import_module
from pkgutil import iter_modules

from .declarations import FUNCTION, MAP, Kind, Law, Operation, Property

_MODULES = [
    import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__) if found.name != "declarations"
]
_DECLARED = [declaration for module in _MODULES for declaration in module.DECLARES]

KINDS = {kind.key: kind for kind in _DECLARED if isinstance(kind, Kind)}
OPERATIONS = {operation.name: operation for operation in _DECLARED if isinstance(operation, Operation)}
LAWS = {law.name: law for law in _DECLARED if isinstance(law, Law)}
PROPERTIES = {
    key: {prop.name: prop for prop in _DECLARED if isinstance(prop, Property) and key in prop.of} for key in KINDS
}
RANDOM = tuple(key for key, kind in KINDS.items() if kind.drawn)
FUNCTIONS = tuple(key for key, kind in KINDS.items() if kind.sort in (FUNCTION, MAP))

if len(LAWS) != sum(isinstance(law, Law) for law in _DECLARED):
    raise ValueError("two laws have one name")
