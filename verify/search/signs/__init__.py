"""Prove the sign of a rational function of scalars, from polynomial facts."""
