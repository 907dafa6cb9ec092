"""The losses, one class each. To add one, write a module like `huber` and list its class here."""

from solvers.losses.bisquare import BisquareLoss
from solvers.losses.huber import HuberLoss
from solvers.losses.loss import NamedLoss

# The values of `loss=`. Each is also a kind of model in the window, and a value of `--loss`.
NAMED_LOSSES: dict[str, type[NamedLoss]] = {"huber": HuberLoss, "mm": BisquareLoss}
