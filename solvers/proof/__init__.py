"""Lower bounds from dual solutions, and the one rule for calling a fit optimal."""

from solvers.proof.certificate import Certificate, certify

__all__ = ["Certificate", "certify"]
