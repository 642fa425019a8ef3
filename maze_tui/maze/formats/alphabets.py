"""What symbols mean. To add a family of files, add a row to ALPHABETS."""

import re
import shlex
from collections.abc import Mapping
from typing import NamedTuple

from maze_tui.base.errors import InputError, unknown
from maze_tui.maze.formats.symbol_grid import BLANK, MISSING, FileError, SymbolGrid
from maze_tui.maze.grid import KINDS

Legend = Mapping[str, str]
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
    Alphabet("Pacman", floor=" O", wall="%", start="P", goal=".", trap="G", needs="%P"),
    Alphabet("MushroomRL", wall="#", trap="*", needs="#*"),
    Alphabet("simple_rl", floor="-", wall="W", start="A", trap="L", needs="-"),
    *(Alphabet("cliff", wall=wall, trap="C", needs="C") for wall in "X#"),
    Alphabet("thin walls", wall="#", start="SPA", goal="GEFB", trap="T", structural=True),
    Alphabet("Moving AI", floor=".GS", wall="@OTW", start="", goal="", structural=True),
)
KNOWN_SYMBOLS = {each for row in ALPHABETS for kind in KINDS for each in getattr(row, kind)}


class SymbolError(FileError):
    """The symbols' meaning is not certain. `guess` is a legend for the user to correct."""

    ADVICE = "Say what each symbol is (floor, wall, start, goal or trap), such as"

    def __init__(self, cause: str, place: tuple[int, int], guess: dict[str, str]) -> None:
        super().__init__(
            f"{cause}. {self.ADVICE}: --legend {shlex.quote(spell_legend(guess))}", *place
        )
        self.guess = guess

    @property
    def without_advice(self) -> str:
        return str(self).partition(self.ADVICE)[0].strip()


def interpret(grid: SymbolGrid, legend: Legend) -> tuple[dict[str, str], str]:
    """The kind of each symbol on the grid, and the family's name."""
    counts = grid.counts()
    counts.pop(MISSING, None)
    loose = {symbol.upper(): kind for symbol, kind in legend.items() if kind in KINDS}
    given = {s: kind for s in counts if (kind := legend.get(s) or loose.get(s.upper()))}
    present = {symbol.upper() for symbol in counts}
    rest = {symbol.upper() for symbol in counts if symbol not in given}
    candidates = [
        (alphabet, alphabet.meanings(rest))
        for alphabet in ALPHABETS
        if (alphabet.family == grid.family if grid.family else not alphabet.structural)
        and set(alphabet.needs) <= present
    ]

    def spelled_as_in_file(meanings: dict[str, str]) -> dict[str, str]:
        return {s: meanings[s.upper()] for s in counts if s.upper() in meanings} | given

    whole = [(a, spelled_as_in_file(m)) for a, m in candidates if m.keys() == rest]
    whole = [(a, m) for a, m in whole if a.family in ("plain", "Pacman") or _plausible(m, counts)]
    # A reading with a catch-all wall yields to one that knows every symbol by name.
    whole = [pair for pair in whole if pair[0].wall != ANY] or whole[-1:]
    if whole and all(meanings == whole[0][1] for _, meanings in whole):
        return whole[0][1], whole[0][0].family if rest else "custom legend"

    readings = [m for _, m in whole] or [spelled_as_in_file(m) for _, m in candidates]
    nearest = max(
        readings, key=lambda meanings: (len(meanings), sum(map(counts.__getitem__, meanings)))
    )
    strays = [symbol for symbol in counts if symbol not in nearest]
    disputed = [s for s in counts if len({meanings.get(s) for meanings in readings}) > 1]
    cell = grid.first(*(strays or disputed or counts))
    symbol = grid.symbols[grid.codes[cell]][:20]
    cause = (
        f"unknown symbol {symbol!r}" if strays else f"{symbol!r} can be read in more than one way"
    )
    if len(strays) > 12:
        raise FileError(f"{cause}, and {len(strays) - 1} more. Is this a maze?", *grid.place(cell))
    raise SymbolError(cause, grid.place(cell), guess_legend(nearest, counts))


def _plausible(meanings: dict[str, str], counts: dict[str, int]) -> bool:
    """A maze is not mostly goals: such a symbol is more likely its floor."""
    goals = sum(counts[symbol] for symbol, kind in meanings.items() if kind == "goal")
    return goals <= 4 or goals < sum(counts[s] for s, kind in meanings.items() if kind == "floor")


def guess_legend(known: dict[str, str], counts: dict[str, int]) -> dict[str, str]:
    guess = dict(known)
    for symbol in sorted(counts.keys() - known.keys(), key=lambda each: (counts[each], each)):
        common = counts[symbol] > max(2, sum(counts.values()) / 10)
        wanted = ("floor", "wall") if common else ("goal", "start")
        guess[symbol] = next(
            (k for k in wanted if k not in guess.values()), "wall" if common else "floor"
        )
    return {symbol: guess[symbol] for symbol in counts}


def parse_legend(text: str) -> dict[str, str]:
    """From text such as `X=wall,o=floor`. A blank is written `space`."""
    entries = list(re.finditer(r"(.+?)=\s*(\w+)\s*(?:[,;]|$)", text))
    if not entries or entries[-1].end() < len(text.rstrip()):
        raise InputError(f"a legend is written like 'X=wall,o=floor', not {text!r}")
    legend = {}
    for entry in entries:
        symbol, kind = entry[1].strip() or BLANK, entry[2].lower()
        if kind not in KINDS:
            raise unknown("kind of cell", kind, KINDS)
        legend[BLANK if symbol.lower() == "space" else symbol] = kind
    return legend


def spell_legend(legend: Legend) -> str:
    return ",".join(f"{'space' if s == BLANK else s[:20]}={kind}" for s, kind in legend.items())
