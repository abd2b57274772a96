"""Write a formula of a lemma at an instance. This only proposes claims, so nothing rests on its being right."""

import ast

from evaluator import parse

BINDERS = ("Sum", "Product", "ForAll")


def substituted(text, values, time="", shift=""):
    """The formula with `values` for its names, and with each expectation taken at `time`.

    With a `shift`, an expectation that has a time of its own keeps it, moved by so much.
    The key of a sequence is written `u[t]`. Binders are not renamed, so they capture an index in a value.
    """
    return ast.unparse(_visit(parse(text), values, time, shift)).replace(" ** ", "^")


def _visit(node, values, time="", shift=""):
    def inner(child):
        return _visit(child, values, time, shift)

    match node:
        case ast.Name(name) if name in values:
            return parse(values[name])
        case ast.Subscript(ast.Name(name), index) if f"{name}[t]" in values:
            return _visit(parse(values[f"{name}[t]"]), {"t": ast.unparse(inner(index))})
        case ast.Subscript(sequence, index):
            return ast.Subscript(sequence, inner(index))
        case ast.UnaryOp(operation, operand):
            return ast.UnaryOp(operation, inner(operand))
        case ast.BinOp(left, operation, right):
            return ast.BinOp(inner(left), operation, inner(right))
        case ast.Compare(left, signs, others):
            return ast.Compare(inner(left), signs, [inner(other) for other in others])
        case ast.Call(ast.Name("E"), [body, own]) if shift:
            return ast.Call(node.func, [inner(body), ast.BinOp(inner(own), ast.Add(), parse(shift))], [])
        case ast.Call(ast.Name("E"), [body, *_]):
            return ast.Call(node.func, [inner(body), parse(time)] if time else [inner(body)], [])
        case ast.Call(ast.Name(form), [body, ast.Tuple([index, low, high])]) if form in BINDERS:
            visible = {name: value for name, value in values.items() if name != index.id}
            span = ast.Tuple([index, inner(low), inner(high)])
            return ast.Call(node.func, [_visit(body, visible, time, shift), span], [])
        case ast.Call(ast.Name("h"), [point]) if is_function(values.get("h", "h")):
            return ast.Call(ast.Name("grad"), [parse(values["h"]), inner(point)], [])
        case ast.Call(function, operands):
            return ast.Call(inner(function), [inner(operand) for operand in operands], [])
    return node


def is_function(value):
    """Whether a value is a function, which in the place of a map stands for its gradient."""
    return value.partition("[")[0] in ("F", "G", "H")
