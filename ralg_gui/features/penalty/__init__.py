"""The Penalty page: choosing λ, p and q by cross-validation."""
