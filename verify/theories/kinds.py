"""The kinds of name. Noise, samples and scalings of one time may depend on each other, and on all earlier draws."""

from .declarations import DIAGONAL, FUNCTION, INTEGER, MAP, SCALAR, VECTOR, Kind

DECLARES = [
    Kind("scalars", SCALAR),
    Kind("integers", INTEGER),
    Kind("vectors", VECTOR),
    Kind("noise", VECTOR, drawn=True, centred=True),
    Kind("functions", FUNCTION),
    Kind("samples", FUNCTION, drawn=True),
    Kind("maps", MAP),
    Kind("scalings", DIAGONAL, drawn=True),
]
