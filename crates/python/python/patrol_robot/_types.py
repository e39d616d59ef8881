"""The plain records that answers are made of."""

from dataclasses import dataclass
from typing import NamedTuple


class Gap(NamedTuple):
    """A stretch of a route inside obstacles. `first` and `last` are indices into its cells."""

    first: int
    last: int
    length: float


class TradeoffPoint(NamedTuple):
    """A whole k at which the best route gets better, and that route's measures in cell widths."""

    k: int
    length: float
    cost: float


class Frame(NamedTuple):
    """Where a map lies in the world. `rotation` is in radians, anticlockwise."""

    top_left: tuple[float, float]
    cell_size: tuple[float, float]
    rotation: float
    units: str
    epsg: int | None


@dataclass(frozen=True)
class Check:
    """A legal route's measures, or else the first step that breaks the rule. True if legal."""

    valid: bool
    length: float | None = None
    cost: float | None = None
    longest_gap: float | None = None
    gaps: list[Gap] | None = None
    step: int | None = None
    cell: tuple[int, int] | None = None
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.valid


class NoRouteError(Exception):
    """There is no route, and the call had `or_raise=True`.

    `least_k` is the least whole k that gives one, or `None` if walls forbid it. `stop` is the
    number of the stop that a tour cannot reach.
    """

    def __init__(self, message: str, least_k: int | None = None, stop: int | None = None) -> None:
        super().__init__(message)
        self.least_k = least_k
        self.stop = stop
