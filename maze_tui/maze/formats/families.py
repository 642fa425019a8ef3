"""Known families of files, and what their symbols mean. To add one, add a row to FAMILIES."""

from collections.abc import Sequence
from typing import NamedTuple

from maze_tui.maze.formats.overrides import Legend
from maze_tui.maze.formats.symbol_grid import NUMBER, SymbolGrid
from maze_tui.maze.grid import KINDS

# Stands for any one symbol that the family does not otherwise have.
ANY = "?"
PLAIN, REWARDS, PICTURE = "plain", "rewards", "picture"


class Family(NamedTuple):
    """Symbols in upper case for each kind. A file has all of `needs`, and no two of a `single`."""

    name: str
    floor: Sequence[str] = ". "
    wall: Sequence[str] = ""
    start: str = "S"
    goal: str = "G"
    trap: str = ""
    needs: str = ""
    single: str = ""
    # Only where the structure of the file has shown the family.
    structural: bool = False

    def meanings(self, symbols: set[str]) -> dict[str, str]:
        """Those of the symbols that this family knows."""
        known = {each: kind for kind in KINDS for each in getattr(self, kind) if each != ANY}
        others = symbols - known.keys()
        if self.wall == ANY and len(others) == 1:
            known[others.pop()] = "wall"
        return {symbol: kind for symbol, kind in known.items() if symbol in symbols}


FAMILIES = (
    Family(PLAIN, wall="#", trap="T"),
    *(Family("generic", wall=wall, goal=goal, single="EF") for wall in "#*X█%■" for goal in "GEF"),
    *(Family("generic", "O", "X", goal=goal, needs="XO", single="EF") for goal in "GEF"),
    *(Family("CS50", floor, ANY, "A", "B", needs="AB", single="AB") for floor in " ."),
    Family("CS50", "O", "X", "A", "B", needs="ABXO", single="AB"),
    Family("numeric", "0 ", "1", "2", "3", single="2"),
    Family("numeric", "0 ", "1", "2", "3", trap="4", needs="23"),
    *(Family("numeric", "0 ", "1", goal=goal, trap="T", single="EF") for goal in "GEF"),
    Family("numeric", "0 ", "1", "A", "B", needs="AB", single="AB"),
    Family("FrozenLake", floor="F", trap="H", needs="FG"),
    Family("Pacman", " O", "%", "P", ".", trap="G1234", needs="%P"),
    Family("so_long", "0C", "1", "P", "E", needs="1PE", single="P"),
    Family("MushroomRL", wall="#", trap="*", needs="#*"),
    Family("simple_rl", "-", "W", "A", trap="L", needs="-"),
    *(Family("cliff", wall=wall, trap="C", needs="C") for wall in "X#"),
    Family(PICTURE, ["LIGHT"], ["DARK"], "", "", structural=True),
    Family("thin walls", wall="#", start="SPA", goal="GEFB", trap="T", structural=True),
    Family("Moving AI", ".GS", "@OTW", "", "", structural=True),
)
KNOWN_SYMBOLS = {each for row in FAMILIES for kind in KINDS for each in getattr(row, kind)}
_BESIDE_REWARDS = Family(REWARDS, " ._0", "#X", goal="")


def legends_by_family(grid: SymbolGrid, told: Legend) -> dict[str, dict[str, str]]:
    """Each different way in which a family explains all the symbols that were not `told`."""
    counts = {symbol: times for symbol, times in grid.counts().items() if symbol not in told}
    rest, present = ({symbol.upper() for symbol in each} for each in (counts, grid.counts()))
    repeated = {symbol.upper() for symbol, times in counts.items() if times > 1}
    found: dict[str, dict[str, str]] = {}
    for family in _families_for(grid):
        meanings = family.meanings(rest)
        if meanings.keys() != rest or set(family.needs) - present or set(family.single) & repeated:
            continue
        legend = {symbol: meanings[symbol.upper()] for symbol in counts}
        # A file whose goal is 2 is not of the family whose goal is 3.
        has_second_end = {"start", "goal"} & {*legend.values()} & {*told.values()}
        if legend not in found.values() and (family.name == PLAIN or not has_second_end):
            found.setdefault(family.name, legend)
    return found or _as_rewards(grid, counts)


def strangest_symbols(grid: SymbolGrid, told: Legend) -> list[str]:
    """Those that the nearest family does not know."""
    rest = [symbol for symbol in grid.counts() if symbol not in told]
    symbols = {symbol.upper() for symbol in rest}
    fitting = (each for each in _families_for(grid) if set(each.needs) <= symbols)
    strays = ([s for s in rest if s.upper() not in each.meanings(symbols)] for each in fitting)
    return min(strays, key=len) or rest


def _families_for(grid: SymbolGrid) -> list[Family]:
    return [f for f in FAMILIES if (f.name == grid.family if grid.family else not f.structural)]


def _as_rewards(grid: SymbolGrid, counts: dict[str, int]) -> dict[str, dict[str, str]]:
    """Berkeley's gridworld, where a number is a reward that ends the episode."""
    usual = _BESIDE_REWARDS.meanings({symbol.upper() for symbol in counts})
    legend = {symbol: usual[symbol.upper()] for symbol in counts if symbol.upper() in usual}
    numbers = [symbol for symbol in counts if symbol not in legend]
    if not (grid.layout and numbers and all(map(NUMBER.fullmatch, numbers))):
        return {}
    ends = {symbol: "goal" if float(symbol) > 0 else "trap" for symbol in numbers}
    prizes = sum(counts[symbol] for symbol in ends)
    # Numbers could be walls, unless something else is, or they are plainly a prize and a penalty.
    is_plain = "0" not in legend and ("trap" in ends.values() or prizes == 1)
    kinds = {*legend.values(), *ends.values()}
    is_known = {"floor", "goal"} <= kinds and ("wall" in kinds or is_plain)
    return {REWARDS: legend | ends} if is_known else {}
