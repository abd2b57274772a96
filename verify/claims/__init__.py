"""Files and names to claims."""
