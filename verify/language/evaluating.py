"""The one walk that gives a term a value, whether values are exact, floating-point or symbolic."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, NoReturn, TypeVar

from ..theories import OPERATIONS
from ..theories.declarations import FUNCTION, MAP, variables
from .errors import Rejected
from .schemas import meaning
from .statement import Statement
from .tree import ZERO, Expr, eq, number

Value = TypeVar("Value")
Indices = Mapping[str, Any]  # the value of each bound index
Key = tuple[str, Any]  # a name with its index: None, a whole number, or a tuple of several
NO_NAMES = Statement("", {}, {}, (), eq(ZERO))
_OF_A_FUNCTION = {"call", *(op for op, declared in OPERATIONS.items() if FUNCTION in variables(declared.over).values())}


def time_of(key: Key) -> Any:
    """When a random name is drawn."""
    return key[1][0] if isinstance(key[1], tuple) else key[1] or 0


class Evaluator(ABC, Generic[Value]):
    """A subclass has `primitives`, and says what the leaves, `E` and the ranges are.

    Any other operation is replaced by its meaning, or refused if it has none.
    """

    statement: Statement = NO_NAMES
    primitives: Mapping[str, Callable[..., Any]]

    def value(self, e: Expr, at: Indices) -> Value:
        """A subclass may remember values here."""
        return self.compute(e, at)

    def compute(self, e: Expr, at: Indices) -> Value:
        op, args = e.op, e.args
        if op in _OF_A_FUNCTION:
            op = "grad" if op == "call" and self.statement.sort(args[0]) == MAP else op  # a map is used as a gradient
            if op in self.primitives:
                values = [self.function(self.key(args[0], at)), *(self.value(arg, at) for arg in args[1:])]
                return self.apply(self.primitives[op], values)
        elif op == "pow" and args[0].op == "norm" and number(args[1]) == 2:  # no root needs to be taken
            return self.value(Expr("dot", *args[0].args, *args[0].args), at)
        elif op in self.primitives:
            return self.apply(self.primitives[op], [self.value(arg, at) for arg in args])
        match op:
            case "num":
                return self.literal(e)
            case "bound":
                return self.counted(at[e.label])
            case "name" | "at":
                return self.named(self.key(e, at), at)
            case "E":
                return self.mean(args[0], self.whole(args[1], at) if args[1:] else None, at)
            case "Sum" | "Product":
                return self.folded(e, at)
        return self.value(meaning(e) or self.refuse(f"`{op}`"), at)

    def key(self, e: Expr, at: Indices) -> Key:
        if len(e.args) > 1:
            return e.label, tuple(self.whole(index, at) for index in e.args)
        return e.label, self.whole(e.args[0], at) if e.args else None

    def apply(self, primitive: Callable[..., Any], values: Sequence[Any]) -> Value:
        result: Value = primitive(*values)
        return result

    def refuse(self, what: str) -> NoReturn:
        raise Rejected(f"{what} has no value here")

    @abstractmethod
    def literal(self, e: Expr) -> Value: ...

    def named(self, key: Key, at: Indices) -> Value:
        self.refuse(f"`{key[0]}`")

    def function(self, key: Key) -> Any:
        self.refuse(f"`{key[0]}`")

    def whole(self, e: Expr, at: Indices) -> Any:
        """The value of an index."""
        self.refuse("an index")

    def counted(self, index: Any) -> Value:
        """An index as a value."""
        self.refuse("an index")

    def mean(self, e: Expr, time: Any, at: Indices) -> Value:
        self.refuse("`E`")

    def folded(self, e: Expr, at: Indices) -> Value:
        self.refuse(f"`{e.op}`")
