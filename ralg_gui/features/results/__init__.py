"""The answer: the verdict, the coefficients and their standard errors."""
