"""Concrete functions and maps: exact ones for the kernel, and batched ones for simulation."""
