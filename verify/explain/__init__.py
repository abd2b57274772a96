"""Proofs, counterexamples and failures in a reader's words."""
