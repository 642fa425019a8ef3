"""What symbols mean. To add a family of files, add a row to ALPHABETS."""

from typing import NamedTuple

from maze_tui.maze.formats.overrides import Legend
from maze_tui.maze.formats.symbol_grid import SymbolGrid
from maze_tui.maze.grid import KINDS

# Stands for any one symbol that the alphabet does not otherwise have.
ANY = "?"


class Alphabet(NamedTuple):
    """Symbols in upper case, for each kind of cell. A file must have all of `needs`."""

    family: str
    floor: str = ". "
    wall: str = ""
    start: str = "S"
    goal: str = "G"
    trap: str = ""
    needs: str = ""
    # Read only where the structure of the file has shown the family.
    structural: bool = False

    def meanings(self, symbols: set[str]) -> dict[str, str]:
        """Those of the symbols that this alphabet knows."""
        known = {each: kind for kind in KINDS for each in getattr(self, kind) if each != ANY}
        others = symbols - known.keys()
        if self.wall == ANY and len(others) == 1:
            known[others.pop()] = "wall"
        return {symbol: kind for symbol, kind in known.items() if symbol in symbols}


ALPHABETS = (
    Alphabet("plain", wall="#", trap="T"),
    *(Alphabet("generic", wall=wall, goal=goal) for wall in "#*X█%■" for goal in "GEF"),
    *(Alphabet("generic", floor="O", wall="X", goal=goal, needs="XO") for goal in "GEF"),
    Alphabet("CS50", floor=" ", wall=ANY, start="A", goal="B", needs="AB"),
    Alphabet("CS50", floor=".", wall=ANY, start="A", goal="B", needs="AB."),
    Alphabet("CS50", floor="O", wall="X", start="A", goal="B", needs="ABXO"),
    Alphabet("numeric", floor="0 ", wall="1", start="2", goal="3", trap="4"),
    *(Alphabet("numeric", floor="0 ", wall="1", goal=goal, trap="T") for goal in "GEF"),
    Alphabet("numeric", floor="0 ", wall="1", start="A", goal="B", needs="AB"),
    Alphabet("FrozenLake", floor="F", trap="H", needs="FG"),
    Alphabet("Pacman", floor=" O", wall="%", start="P", goal=".", trap="G1234", needs="%P"),
    Alphabet("so_long", floor="0C", wall="1", start="P", goal="E", needs="1PE"),
    Alphabet("MushroomRL", wall="#", trap="*", needs="#*"),
    Alphabet("simple_rl", floor="-", wall="W", start="A", trap="L", needs="-"),
    *(Alphabet("cliff", wall=wall, trap="C", needs="C") for wall in "X#"),
    Alphabet("thin walls", wall="#", start="SPA", goal="GEFB", trap="T", structural=True),
    Alphabet("Moving AI", floor=".GS", wall="@OTW", start="", goal="", structural=True),
)
KNOWN_SYMBOLS = {each for row in ALPHABETS for kind in KINDS for each in getattr(row, kind)}


def known_legends(grid: SymbolGrid, given: Legend) -> dict[tuple[tuple[str, str], ...], str]:
    """Each legend under which an alphabet covers the whole grid, with its family's name."""
    counts = grid.counts()
    present = {symbol.upper() for symbol in counts}
    rest = {symbol.upper() for symbol in counts if symbol not in given}
    found: list[tuple[Alphabet, dict[str, str]]] = []
    for alphabet in _alphabets_for(grid):
        if set(alphabet.needs) <= present and (meanings := alphabet.meanings(rest)).keys() == rest:
            legend = {symbol: given.get(symbol) or meanings[symbol.upper()] for symbol in counts}
            few_goals = alphabet.family in ("plain", "Pacman") or _has_few_goals(legend, counts)
            if few_goals and not (rest and _hides_its_walls(legend, counts)):
                found.append((alphabet, legend))
    # A reading with a catch-all wall yields to one that knows every symbol by name.
    found = [pair for pair in found if pair[0].wall != ANY] or found[-1:]
    return {(*legend.items(),): a.family if rest else "custom legend" for a, legend in found[::-1]}


def strangest_symbols(grid: SymbolGrid, given: Legend) -> list[str]:
    """Those that the nearest alphabet does not know."""
    counts = {s: times for s, times in grid.counts().items() if s not in given}
    symbols = {symbol.upper() for symbol in counts}
    fitting = (each for each in _alphabets_for(grid) if set(each.needs) <= symbols)
    strays = ([s for s in counts if s.upper() not in each.meanings(symbols)] for each in fitting)
    return min(strays, key=len)


def _alphabets_for(grid: SymbolGrid) -> list[Alphabet]:
    return [a for a in ALPHABETS if (a.family == grid.family if grid.family else not a.structural)]


def _hides_its_walls(legend: Legend, counts: dict[str, int]) -> bool:
    """With two common symbols for floor and none for wall, one of those is likely the wall."""
    common = [
        legend[symbol] for symbol, n in counts.items() if 4 * n > max(12, sum(counts.values()))
    ]
    return common == ["floor", "floor"] and "wall" not in legend.values()


def _has_few_goals(meanings: dict[str, str], counts: dict[str, int]) -> bool:
    """A maze is not mostly goals: such a symbol is more likely its floor."""
    goals = sum(counts[symbol] for symbol, kind in meanings.items() if kind == "goal")
    return goals <= 4 or goals < sum(counts[s] for s, kind in meanings.items() if kind == "floor")
