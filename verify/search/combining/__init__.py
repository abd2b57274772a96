"""Write a goal as a weighted sum of facts and squares: found in floating point, then made exact."""
