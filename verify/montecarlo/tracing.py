"""Record what numpy would do in one step, and write it out as one loop.

The loop keeps a few trials side by side, so that the compiler can use vector instructions. Its source
holds no text from a claim: only numbered variables, and operations from the tables below.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

SHARED, TRIAL, COORDINATE = range(3)  # a value is one number, one for each trial, or one for each coordinate too
_INFIX = {"add": "+", "subtract": "-", "multiply": "*", "divide": "/", "power": "**", "greater": ">", "less": "<"}
_INFIX |= {"greater_equal": ">=", "less_equal": "<="}
_CALLS = (
    "sqrt",
    "exp",
    "log",
    "log1p",
    "absolute",
    "negative",
    "positive",
    "sin",
    "cos",
    "tanh",
    "sign",
    "square",
    "minimum",
    "maximum",
    "isnan",
)
_FORMS = {name: f"{{}} {sign} {{}}" for name, sign in _INFIX.items()}
_FORMS |= {name: f"np.{name}({', '.join(['{}'] * getattr(np, name).nin)})" for name in _CALLS}
_FORMS |= {"where": "{1} if {0} else {2}"}
_MASKS = ("greater", "less", "greater_equal", "less_equal", "isnan")
_FOLDS = {"sum": "{} + {}", "max": "np.maximum({}, {})"}  # over coordinates, from 0


class Untraceable(TypeError):
    """The step does something that the loop cannot."""


def kind_of(array: Any) -> int:
    rows, columns = (1, 1, *np.shape(array))[-2:]
    return COORDINATE if columns > 1 else TRIAL if rows > 1 else SHARED


@dataclass(eq=False)
class Node(NDArrayOperatorsMixin):
    """Stands in for an array. `stage` counts the folds over coordinates that must come before it."""

    graph: Graph
    op: str
    args: tuple[Node, ...]
    kind: int
    stage: int
    number: int
    __hash__ = object.__hash__

    @property
    def shape(self) -> tuple[int, int]:
        return 1, self.graph.dimension if self.kind == COORDINATE else 1

    def __bool__(self) -> bool:
        raise Untraceable

    def __array__(self, *args: Any, **options: Any) -> Any:
        raise Untraceable

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Node:
        if method != "__call__" or options:
            raise Untraceable
        if ufunc is np.matmul:
            return self.graph.product(*inputs)
        if ufunc is np.power and isinstance(inputs[1], int | float) and inputs[1] in (0.5, 2, 3):
            a = inputs[0]
            return (
                self.graph.node("sqrt", a)
                if inputs[1] == 0.5
                else self.graph.node("multiply", a, a * a if inputs[1] == 3 else a)
            )
        if ufunc is np.power and isinstance(inputs[1], float) and 0 < inputs[1] < 1:  # twice as fast as pow
            return self.graph.node("exp", self.graph.node("log", inputs[0]) * inputs[1])
        return self.graph.node(ufunc.__name__, *inputs)

    def __array_function__(self, function: Any, types: Any, args: Any, options: Any) -> Any:
        if options and function is not np.sum:
            raise Untraceable
        if function is np.clip and len(args) == 3:
            value, low, high = args
            value = value if low is None else np.maximum(value, low)
            return value if high is None else np.minimum(value, high)
        return self.sum(*args[1:], **options) if function is np.sum else self.graph.node(function.__name__, *args)

    def sum(self, axis: int | None = None, keepdims: bool = False, fold: str = "sum") -> Node:
        if axis not in (1, -1):
            raise Untraceable
        return self.graph.node(fold, self) if self.kind == COORDINATE else self

    def max(self, axis: int | None = None, keepdims: bool = False) -> Node:
        """Only for absolute values, since a fold starts from 0."""
        return self.sum(axis if self.op == "absolute" else None, fold="max")


@dataclass
class Graph:
    """`stored` has the first value of each node that lives in memory: constants, and what a step hands to the next."""

    dimension: int
    nodes: list[Node] = field(default_factory=list)
    stored: dict[Node, Any] = field(default_factory=dict)
    matrices: dict[Node, Any] = field(default_factory=dict)
    _known: dict[object, Node] = field(default_factory=dict)

    def leaf(self, op: str, key: object, kind: int) -> Node:
        return self._made((op, key), op, (), kind, 0)

    def _made(self, key: object, op: str, args: tuple[Node, ...], kind: int, stage: int) -> Node:
        if key not in self._known:
            self.nodes.append(self._known.setdefault(key, Node(self, op, args, kind, stage, len(self.nodes))))
        return self._known[key]

    def lifted(self, value: Any) -> Node:
        if isinstance(value, Node):
            return value
        if np.asarray(value).dtype.kind not in "iuf":
            raise Untraceable
        array = np.asarray(value, dtype=float)
        if array.ndim > 2 or array.shape[-1:] not in ((), (1,), (self.dimension,)):
            raise Untraceable
        node = self.leaf("constant", (np.atleast_2d(array).shape, array.tobytes()), kind_of(array))
        self.stored[node] = array
        return node

    def product(self, x: Any, matrix: Any) -> Node:
        """With a small square matrix. A large one is faster in numpy."""
        if (
            not isinstance(x, Node)
            or x.kind != COORDINATE
            or np.shape(matrix) != (self.dimension,) * 2
            or self.dimension > 32
        ):
            raise Untraceable
        entries = np.ascontiguousarray(matrix, dtype=float)
        node = self._made((x.number, entries.tobytes()), "matmul", (self.node("positive", x),), COORDINATE, x.stage + 1)
        self.matrices[node] = entries
        return node

    def node(self, op: str, *inputs: Any) -> Node:
        if op not in (*_FORMS, *_FOLDS) or (op == "where" and len(inputs) != 3):
            raise Untraceable
        args = tuple(map(self.lifted, inputs))
        operands = args[1:] if op == "where" else args
        if all(arg.op in _MASKS for arg in operands):  # numpy's arithmetic on masks alone is logic, and numba's is not
            raise Untraceable
        kind, stage = TRIAL if op in _FOLDS else max(a.kind for a in args), max(a.stage for a in args) + (op in _FOLDS)
        return self._made((op, *(a.number for a in args)), op, args, kind, stage)


class Loop:
    """The source of `advance`, which repeats a step. `updates` gives the next value of each node of state.

    Each `given` is a block of draws, with a row for each coordinate, or else a matrix.
    Node n of a tile of trials lies in `cells[tile, coordinate]` or in `lanes[tile]`, from `slots[n]*width` on.
    """

    def __init__(self, graph: Graph, updates: dict[Node, Node], draws: Sequence[Node], width: int) -> None:
        self.inputs, self.width = {node: n for n, node in enumerate([*draws, *graph.matrices])}, width
        live = {*updates, *updates.values()}
        for node in reversed(graph.nodes):
            live |= set(node.args) if node in live else set()
        self.nodes = [node for node in graph.nodes if node in live]
        self.cells_last = max((node.stage for node in self.nodes if node.kind == COORDINATE), default=0)
        reads = [(arg, node.stage - (node.op in _FOLDS)) for node in self.nodes for arg in node.args]
        reads += [(new, self.cells_last) for old, new in updates.items() if old.kind == COORDINATE]
        kept = {arg for arg, stage in reads if stage > arg.stage and arg.args} | set(graph.stored)
        self.slots: dict[Node, int] = {}
        self.sizes = [0, 0]
        for node in (n for n in self.nodes if n in kept or (n.kind == TRIAL and n.args)):
            self.slots[node] = self.sizes[node.kind == COORDINATE]
            self.sizes[node.kind == COORDINATE] += 1
        self.source = "\n".join(["import numpy as np", "", *self._lines(updates), ""])

    def _place(self, node: Node) -> str:
        array = "cell" if node.kind == COORDINATE else "lane"
        return f"{array}[{self.slots[node] * self.width}{'' if node.kind == SHARED else ' + i'}]"

    def _body(self, nodes: list[Node], folds: list[Node], updates: dict[Node, Node]) -> Iterator[str]:
        """Load what is needed, compute, and only then store."""
        for node in dict.fromkeys([*(arg for n in (*nodes, *folds) for arg in n.args), *updates.values()]):
            if node.kind != SHARED and node not in {*nodes}:
                drawn = f"drawn{self.inputs[node]}[i]" if node.op == "draw" else ""
                yield f"v{node.number} = {drawn or self._place(node)}"
        for n in nodes:
            if n.op == "matmul":
                entry = f"cells[tile, k, {self.slots[n.args[0]] * self.width} + i] * given{self.inputs[n]}[k, j]"
                yield from (
                    f"v{n.number} = 0.0",
                    f"for k in range({n.graph.dimension}):",
                    f"    v{n.number} += {entry}",
                )
            else:
                yield f"v{n.number} = {_FORMS[n.op].format(*(f'v{a.number}' for a in n.args))}"
        yield from (f"{self._place(n)} = v{n.number}" for n in nodes if n in self.slots)
        yield from (f"{self._place(n)} = {_FOLDS[n.op].format(self._place(n), f'v{n.args[0].number}')}" for n in folds)
        yield from (f"{self._place(old)} = v{new.number}" for old, new in updates.items())

    def _lines(self, updates: dict[Node, Node]) -> Iterator[str]:
        def computed(kind: int, stage: int) -> list[Node]:
            return [n for n in self.nodes if (n.kind, n.stage) == (kind, stage) and n.op in (*_FORMS, "matmul")]

        def handed(kind: int) -> dict[Node, Node]:
            return {old: new for old, new in updates.items() if old.kind == kind}

        def each_trial(body: Iterator[str], pad: int) -> list[str]:
            lines = [" " * (pad + 4) + line for line in body]
            return [" " * pad + f"for i in range({self.width}):", *lines] if lines else []

        yield f"def advance(first, steps, skip, lanes, cells{''.join(f', given{n}' for n in range(len(self.inputs)))}):"
        yield from (
            "    for tile in range(len(lanes)):",
            "        lane = lanes[tile]",
            "        for step in range(steps):",
        )
        yield f"            row = (step * len(lanes) + tile) * {self.width}"
        yield from (
            f"            drawn{k} = given{k}[0, skip[{k}] + row :]"
            for n, k in self.inputs.items()
            if n.op == "draw" and n.kind == TRIAL
        )
        for node in (n for n in self.nodes if n.kind == SHARED and not n.args):
            yield f"            v{node.number} = {'float(first + step)' if node.op == 'time' else self._place(node)}"
        yield from (" " * 12 + line for line in self._body(computed(SHARED, 0), [], handed(SHARED)))
        for stage in range(max(n.stage for n in self.nodes) + 1):
            folds = [n for n in self.nodes if n.op in _FOLDS and n.stage == stage + 1]
            yield from each_trial(self._body(computed(TRIAL, stage), [], {}), 12)
            yield from each_trial((f"{self._place(n)} = 0.0" for n in folds), 12)
            if body := each_trial(
                self._body(computed(COORDINATE, stage), folds, handed(COORDINATE) if stage == self.cells_last else {}),
                16,
            ):
                yield from ("            for j in range(cells.shape[1]):", "                cell = cells[tile, j]")
                yield from (
                    f"                drawn{k} = given{k}[j, skip[{k}] + row :]"
                    for n, k in self.inputs.items()
                    if n.op == "draw" and n.kind == COORDINATE
                )
                yield from body
        yield from each_trial(self._body([], [], handed(TRIAL)), 12)
