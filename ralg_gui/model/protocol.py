"""The iteration protocol as text."""

from collections.abc import Iterable

from solvers.trace import ProtocolLine

HEADER = f"{'itn':>7} {'f':>20} {'fr':>20} {'nfg':>8} {'lsa':>5} {'lsm':>4}"


def protocol_lines(protocol: Iterable[ProtocolLine]) -> list[str]:
    return [
        f"{itn:7d} {f:20.12e} {fr:20.12e} {nfg:8d} {lsa:5d} {lsm:4d}"
        for itn, f, fr, nfg, lsa, lsm in protocol
    ]
