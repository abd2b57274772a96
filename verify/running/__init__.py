"""Run jobs in guarded child processes."""
