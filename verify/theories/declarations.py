"""The four things that a theory can declare: kinds of name, operations, properties and laws.

Formulas are text in the claim language. `over` lists their variables with their sorts, as in "L: scalar; x, y: vector".
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

# The sorts of terms. The literal 0 has every sort, a whole number is a scalar, and a scalar is a scaling.
NULL, INTEGER, SCALAR, DIAGONAL, VECTOR, RELATION = "0", "whole number", "scalar", "scaling", "vector", "relation"
FUNCTION, MAP = "function", "map"  # a sample is a function too

# Further sorts, for variables only.
ENTRIES = "entries"  # a scalar, or a value for each coordinate; as a result, the widest sort among the arguments
COUNT = "count"  # a positive whole number, written out
SEQUENCE = "sequence"  # entries that depend on an index
TABLE = "table"  # entries that depend on two


def variables(over: str) -> dict[str, str]:
    """Each variable with its sort, in order.

    >>> variables("L: scalar; x, y: vector")
    {'L': 'scalar', 'x': 'vector', 'y': 'vector'}
    """
    groups = [group.split(":") for group in over.split(";") if group]
    return {label.strip(): sort.strip() for labels, sort in groups for label in labels.split(",")}


@dataclass(frozen=True)
class Kind:
    """A key of a claim under which names are declared.

    A name that is `drawn` is random, and its first index is the time of the draw. One that is `centred` has mean zero
    given all that was drawn earlier.
    """

    key: str
    sort: str
    drawn: bool = False
    centred: bool = False


@dataclass(frozen=True)
class Law:
    """A claim that the kernel takes on trust: wherever `assume` holds, so does `show`, at each outcome and coordinate.

    It must hold for all values of its variables, with the total operations of `kernel/normal.py`. The first variable
    must have the properties `has`. If it is drawn, then `E` is given its past, and the vectors must be known by then.
    Where a law names `inf(F)`, the claim must assume that this is finite.

    The search turns to a `strong` law only when the others do not suffice, since its proofs are harder to read.
    """

    name: str
    over: str
    show: str
    assume: tuple[str, ...] = ()
    has: tuple[str, ...] = ()
    source: str = ""
    strong: bool = False


@dataclass(frozen=True)
class Operation:
    """A form such as `sqrt(a)`. It is `defined` exactly where those relations hold.

    With a `meaning`, it is that formula. Without one, the kernel knows only its laws, and an evaluator that has no
    value for it refuses it. An operation that `repeats` takes any number of arguments, from the left.
    It is written with one of its `spellings`, by default its name; only laws and proofs may use an `internal` one.
    The `slope` of an operation of one argument is its derivative, wherever it is defined.
    `latex` has `#1`, `#2` for the arguments.
    """

    name: str
    over: str
    result: str
    meaning: str = ""
    defined: tuple[str, ...] = ()
    repeats: bool = False
    spellings: tuple[str, ...] = ()
    internal: bool = False
    slope: str = ""
    latex: str = ""


class Limit(Enum):
    """What a concrete function, map or law can be tested for, and built to have. J is the Jacobian of the gradient."""

    CURVATURE = "dot(J*v, v) is at least this times norm(v)^2"
    STRETCH = "norm(J*v) is at most this times norm(v)"
    FIRMNESS = "dot(J*v, v) is at least this times norm(J*v)^2"
    SLOPE = "the norm of the gradient is at most this"
    GROWTH = "the squared gradient is at least twice this times the gap to the infimum"
    MEAN = "the expectation of the sample is this function"
    SPREAD = "the standard deviation of the sample's gradient is at most the size of this"
    ONE_LAW = "all members of the sequence have the same law"
    LEAST_ENTRY = "no entry is below this"
    GREATEST_ENTRY = "no entry is above this"


@dataclass(frozen=True)
class Property:
    """What a name of the kinds `of` may be declared to have, such as `smooth(L)`.

    Proofs use the laws that name it, and those of each property that it `implies`. Instances use its `model`:
    limits that together are enough for it.

    `inherited_by_mean`: the mean of samples that have it has it too.
    `as_gradient`: the gradient of a function with that property is a map with this one.
    `bounded_below`: declaring it assumes that the infimum is finite.
    """

    name: str
    of: tuple[str, ...]
    over: str
    model: Mapping[Limit, str]
    implies: tuple[str, ...] = ()
    inherited_by_mean: bool = False
    as_gradient: str = ""
    bounded_below: bool = False

    def __post_init__(self) -> None:
        if not self.model:
            raise ValueError(f"`{self.name}` needs a model: without limits, every instance would pass for it.")
