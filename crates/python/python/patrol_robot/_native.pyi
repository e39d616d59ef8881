from collections.abc import Iterable, Sequence
from os import PathLike
from typing import Any, Literal, TypeAlias, TypedDict, final

import numpy as np
from numpy.typing import ArrayLike, NDArray
from typing_extensions import Self, Unpack

from patrol_robot._types import Check, Frame, Gap, TradeoffPoint

__all__ = [
    "Map",
    "Planner",
    "Route",
    "__version__",
    "batch",
    "check",
    "distance",
    "field",
    "info",
    "least_k",
    "load",
    "main",
    "regions",
    "route",
    "tour",
    "tradeoff",
]
__version__: str

_Path: TypeAlias = str | PathLike[str]
_Raster: TypeAlias = ArrayLike | _Path
_Grid: TypeAlias = _Raster | Map
_Values: TypeAlias = float | str | Iterable[float | str]

class _Threads(TypedDict, total=False):
    threads: int | None

class _Loading(_Threads, total=False):
    free: _Values | None
    obstacle: _Values | None
    wall: _Values | None
    set: int | None
    keep_out: _Raster | Sequence[_Raster] | None
    cost: _Raster | None
    radius: float | None

class _Moves(_Threads, total=False):
    moves: Literal[4, 8, "4", "8", "king"] | None
    cut_corners: bool

class _Rule(_Moves, total=False):
    k: float | None
    max_gap: float | None

class _Start(TypedDict, total=False):
    start_xy: ArrayLike | None

class _Ends(_Start, total=False):
    goal_xy: ArrayLike | None

class _Picture(TypedDict, total=False):
    draw: _Path | None
    show: bool

class _Output(_Picture, total=False):
    output: _Path | None

# The keywords of each question.
class _Route(_Rule, _Ends, _Output, total=False):
    or_raise: bool

class _Distance(_Rule, _Ends): ...
class _LeastK(_Moves, _Ends): ...

class _Batch(_Rule, total=False):
    xy: bool

class _Tradeoff(_Rule, _Ends, _Output): ...
class _Field(_Rule, _Start, _Output): ...
class _Regions(_Rule, _Output): ...

class _Tour(_Batch, _Output, total=False):
    open: bool
    any_order: bool
    or_raise: bool

class _Check(_Batch, _Picture): ...

# The same for a call that takes a map.
class _InfoOn(_Picture, _Loading): ...
class _PlannerOn(_Rule, _Loading): ...
class _RouteOn(_Route, _Loading): ...
class _DistanceOn(_Distance, _Loading): ...
class _LeastKOn(_LeastK, _Loading): ...
class _BatchOn(_Batch, _Loading): ...
class _TradeoffOn(_Tradeoff, _Loading): ...
class _FieldOn(_Field, _Loading): ...
class _RegionsOn(_Regions, _Loading): ...
class _TourOn(_Tour, _Loading): ...
class _CheckOn(_Check, _Loading): ...

@final
class Map:
    @property
    def shape(self) -> tuple[int, int]: ...
    @property
    def cells(self) -> NDArray[np.uint8]: ...
    @property
    def costs(self) -> NDArray[np.float64] | None: ...
    @property
    def frame(self) -> Frame | None: ...
    @property
    def k(self) -> float | None: ...
    def cell_at(self, x: float, y: float) -> tuple[int, int]: ...
    def xy(self, cell: ArrayLike) -> tuple[float, float]: ...
    def draw(self, path: _Path) -> None: ...
    def show(self) -> None: ...
    def _repr_png_(self) -> bytes: ...

@final
class Route:
    @property
    def cells(self) -> NDArray[np.int64]: ...
    @property
    def xy(self) -> NDArray[np.float64] | None: ...
    @property
    def length(self) -> float: ...
    @property
    def cost(self) -> float: ...
    @property
    def gaps(self) -> list[Gap]: ...
    @property
    def longest_gap(self) -> float: ...
    @property
    def map_length(self) -> float | None: ...
    @property
    def map_longest_gap(self) -> float | None: ...
    @property
    def order(self) -> list[int] | None: ...
    @property
    def optimal(self) -> bool: ...
    def to_json(self) -> str: ...
    def save(self, path: _Path) -> None: ...
    def draw(self, path: _Path) -> None: ...
    def show(self) -> None: ...
    def _repr_png_(self) -> bytes: ...

@final
class Planner:
    def __new__(cls, grid: _Grid, **options: Unpack[_PlannerOn]) -> Self: ...
    @property
    def map(self) -> Map: ...
    def set_cell(self, cell: ArrayLike, kind: int) -> None: ...
    def route(
        self,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
        **options: Unpack[_Route],
    ) -> Route | None: ...
    def distance(
        self,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
        **options: Unpack[_Distance],
    ) -> float: ...
    def least_k(
        self,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
        **options: Unpack[_LeastK],
    ) -> int | None: ...
    def batch(
        self, queries: ArrayLike | _Path, **options: Unpack[_Batch]
    ) -> NDArray[np.float64]: ...
    def tradeoff(
        self,
        start: ArrayLike | None = None,
        goal: ArrayLike | None = None,
        **options: Unpack[_Tradeoff],
    ) -> list[TradeoffPoint]: ...
    def field(
        self, start: ArrayLike | None = None, **options: Unpack[_Field]
    ) -> NDArray[np.float64]: ...
    def regions(self, **options: Unpack[_Regions]) -> NDArray[np.uint32]: ...
    def tour(self, stops: ArrayLike | _Path, **options: Unpack[_Tour]) -> Route | None: ...
    def check(self, route: Route | ArrayLike | _Path, **options: Unpack[_Check]) -> Check: ...
    def _repr_png_(self) -> bytes: ...

def load(path: _Grid, **options: Unpack[_Loading]) -> Map: ...
def info(grid: _Grid, **options: Unpack[_InfoOn]) -> dict[str, Any]: ...
def route(
    grid: _Grid,
    start: ArrayLike | None = None,
    goal: ArrayLike | None = None,
    **options: Unpack[_RouteOn],
) -> Route | None: ...
def distance(
    grid: _Grid,
    start: ArrayLike | None = None,
    goal: ArrayLike | None = None,
    **options: Unpack[_DistanceOn],
) -> float: ...
def least_k(
    grid: _Grid,
    start: ArrayLike | None = None,
    goal: ArrayLike | None = None,
    **options: Unpack[_LeastKOn],
) -> int | None: ...
def batch(
    grid: _Grid, queries: ArrayLike | _Path, **options: Unpack[_BatchOn]
) -> NDArray[np.float64]: ...
def tradeoff(
    grid: _Grid,
    start: ArrayLike | None = None,
    goal: ArrayLike | None = None,
    **options: Unpack[_TradeoffOn],
) -> list[TradeoffPoint]: ...
def field(
    grid: _Grid, start: ArrayLike | None = None, **options: Unpack[_FieldOn]
) -> NDArray[np.float64]: ...
def regions(grid: _Grid, **options: Unpack[_RegionsOn]) -> NDArray[np.uint32]: ...
def tour(grid: _Grid, stops: ArrayLike | _Path, **options: Unpack[_TourOn]) -> Route | None: ...
def check(grid: _Grid, route: Route | ArrayLike | _Path, **options: Unpack[_CheckOn]) -> Check: ...
def main() -> int: ...
