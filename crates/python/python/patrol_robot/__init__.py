"""Exact shortest routes on grids where bad ground may be crossed, but at most k cells at a stretch.

>>> route([[0, 1, 1, 0]], k=2).length
3.0

Each question takes an array, a path or a `Map`, and then these options as keywords:

the rule     k or max_gap, moves (4, 8 or "king"), cut_corners
the map      free, obstacle, wall, keep_out, cost, radius, set
positions    start, goal as (row, col); start_xy, goal_xy in the map's frame
the rest     threads, output (a file), draw (a .png or .svg), show
"""

from patrol_robot._native import (
    Map,
    Planner,
    Route,
    __version__,
    batch,
    check,
    distance,
    field,
    info,
    least_k,
    load,
    regions,
    route,
    tour,
    tradeoff,
)

__all__ = [
    "FREE",
    "OBSTACLE",
    "WALL",
    "Check",
    "Frame",
    "Gap",
    "Map",
    "NoRouteError",
    "Planner",
    "Route",
    "TradeoffPoint",
    "__version__",
    "batch",
    "check",
    "distance",
    "field",
    "info",
    "least_k",
    "load",
    "regions",
    "route",
    "tour",
    "tradeoff",
]

FREE: int = 0
OBSTACLE: int = 1
WALL: int = 2

# The `patrol` command runs this file, and importing `typing` would take longer than most routes.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from patrol_robot._types import Check, Frame, Gap, NoRouteError, TradeoffPoint
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from patrol_robot import _types

        return getattr(_types, name)

    def __dir__() -> list[str]:
        return __all__
