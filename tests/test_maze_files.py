import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from helpers import after_one_question, maze_of
from hypothesis import given, settings
from hypothesis import strategies as st

import maze_tui as mt
from maze_tui.maze.bundled import bundled
from maze_tui.maze.generate import LAYOUTS

CLEAN = "#######\n#S..#.#\n#.#...#\n#...#G#\n#######"
ROWS = CLEAN.split("\n")


def spell(rows, symbols, separator=""):
    """`symbols` stand for floor, wall, start, goal and trap."""
    return [separator.join(symbols[".#SGT".index(cell)] for cell in row) for row in rows]


def numbers(rows):
    return [[".#SGT".index(cell) for cell in row] for row in rows]


def as_npy(array):
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


def with_labels(rows):
    header = "," + ",".join(map(str, range(len(rows[0]))))
    return [header, *(f"{n},{row}" for n, row in enumerate(spell(rows, "01234", ",")))]


# Those with no symbol for a trap are given mazes with none.
WITH_TRAPS = {
    "plain": lambda rows: rows,
    "plain with spaces": lambda rows: spell(rows, " #SGT"),
    "packed digits": lambda rows: spell(rows, "01234"),
    "spaced digits": lambda rows: spell(rows, "01234", " "),
    "aligned digits": lambda rows: spell(rows, "01234", "   "),
    "savetxt": lambda rows: [" ".join(f"{n:.18e}" for n in row) for row in numbers(rows)],
    "commas": lambda rows: [row + "," for row in spell(rows, "01234", ", ")],
    "semicolons": lambda rows: spell(rows, "01SGT", ";"),
    "tabs": lambda rows: spell(rows, ".#SGT", "\t"),
    "spreadsheet": lambda rows: spell(rows, ["", *"#SGT"], ","),
    "pandas": with_labels,
    "words": lambda rows: spell(rows, ["free", "wall", "start", "goal", "pit"], ","),
    "Markdown": lambda rows: [
        "|" + "   |" * len(rows[0]),
        "|" + ":-:|" * len(rows[0]),
        *(f"| {row} |" for row in spell(rows, [" ", "#", "**S**", "`G`", "T"], " | ")),
    ],
    "JSON in a fence": lambda rows: ["// mine", "```json", json.dumps({"maze": rows}), "```"],
    "a legend above": lambda rows: ["1 = path, 0 = wall, 7 = pit", *spell(rows, "10SG7", " ")],
    "a legend in comments": lambda rows: [
        "# 0 is free, 1 is a wall, 2 is the goal, 3 is the start",
        "# 9: lava",
        f"maze = {[[int(each) for each in row] for row in spell(rows, '01329')]}",
    ],
    "json": lambda rows: json.dumps(numbers(rows), indent=1).split("\n"),
    "python": lambda rows: ["maze = [", *(f"    {row},  # a row" for row in numbers(rows)), "]"],
    "numpy print": lambda rows: str(np.array(numbers(rows))).split("\n"),
    "strings": lambda rows: [repr(rows)],
    "wide spacing": lambda rows: spell(rows, ".#SGT", "    "),
    "Java": lambda rows: [
        "class Level { // A maze",
        "  static int[][] maze = {",
        *("    {" + row + "}," for row in spell(rows, "01234", ", ")),
        "  };",
        "}",
    ],
    "script": lambda rows: [
        "import numpy as np",
        "MOVES = [(0, 1), (1, 0), (0, -1), (-1, 0)]",
        "def world():",
        f"    return np.array([list(row) for row in {rows}])",
        "print(world(), ['no way out', 'of this one'])",
    ],
    "MushroomRL": lambda rows: spell(rows, ".#SG*"),
    "simple_rl": lambda rows: spell(rows, "-wagl"),
    "cliff": lambda rows: spell(rows, " XSGC"),
    "Pacman": lambda rows: spell(rows, " %P.G"),
}
WITHOUT_TRAPS = {
    "CS50": lambda rows: spell(rows, " █AB"),
    "stars": lambda rows: spell(rows, " *SE"),
    "crosses": lambda rows: spell(rows, ".XSF"),
    "so_long": lambda rows: spell(rows, "01PE"),
    "emoji": lambda rows: spell(rows, "⬜⬛🐭🧀"),
    "digit walls": lambda rows: spell(rows, " 8SG"),
    "noughts": lambda rows: spell(rows, "OXAB", ","),
}
SAVINGS = {
    "clean": lambda lines: "\n".join(lines).encode(),
    "CRLF and BOM": lambda lines: "\r\n".join([*lines, ""]).encode("utf-8-sig"),
    "UTF-16": lambda lines: "\n".join(lines).encode("utf-16"),
    "lower case": lambda lines: "\n".join(lines).lower().encode(),
    "blank lines": lambda lines: ("\n\n" + "\n\n".join(lines) + "\n\n").encode(),
    "title": lambda lines: "\n".join(["My first maze (v2)", "", *lines]).encode(),
    "indent": lambda lines: "\n".join("    " + line for line in lines).encode(),
    "trailing spaces": lambda lines: "\n".join(line + "  " for line in lines).encode(),
}


@settings(max_examples=250)
@given(
    st.sampled_from([*WITH_TRAPS, *WITHOUT_TRAPS]),
    st.sampled_from(list(SAVINGS)),
    st.sampled_from(list(LAYOUTS)),
    st.tuples(st.integers(3, 12), st.integers(4, 12)),
    st.integers(0, 99),
)
def test_any_maze_in_any_family_reads_back_the_same(family, saving, kind, size, seed):
    maze = mt.generate(kind, size, seed, traps=0.1 * (family in WITH_TRAPS))
    walled = maze.with_cells(np.pad(maze.cells, 1, constant_values=1))
    lines = (WITH_TRAPS | WITHOUT_TRAPS)[family](str(walled).split("\n"))
    read = after_one_question if family in ("emoji", "digit walls") else maze_of
    assert str(read(SAVINGS[saving](lines))) == str(walled)


@given(st.integers(2, 6), st.integers(2, 6), st.integers(0, 99), st.sampled_from(["+--", "o---"]))
def test_thin_walls_read_back_as_cells(rows, cols, seed, style):
    maze = mt.generate("loops", (2 * rows - 1, 2 * cols - 1), seed)
    cells = str(maze.with_cells(np.pad(maze.cells, 1, constant_values=1))).split("\n")

    def drawn(row, col, cell):
        if col % 2 == 0:
            return style[0] if row % 2 == 0 else "|" if cell == "#" else " "
        return style[1:] if cell == "#" else cell.replace(".", " ").center(len(style) - 1)

    lines = [
        "".join(drawn(r, c, cell) for c, cell in enumerate(row)) for r, row in enumerate(cells)
    ]
    assert str(maze_of("\n".join(lines))).split("\n") == cells


PIECES = [*"[](){},:=\n -*019", "[0,1,0],", "[2,0,3]", '"maze"', '"start"', "maze", "goal", "start"]
PIECES += [
    '"S.G"',
    "maze = [",
    "\nimport x\n",
    "0,0\n",
    "9A3\n",
    "cell,E,W,N,S\n",
    '{"top":1}',
    "1e9",
]


@settings(max_examples=250)
@given(
    st.binary(max_size=60)
    | st.text("#.SGT \n\n,;\t012[]{}\"'+-|o=xgrid", max_size=60).map(str.encode)
    | st.lists(st.sampled_from(PIECES), max_size=25).map(lambda pieces: "".join(pieces).encode())
)
def test_arbitrary_bytes_give_a_maze_or_a_message(data):
    try:
        assert maze_of(data).goals
    except mt.InputError as error:
        assert str(error).startswith("m.txt")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5 7\n" + CLEAN, CLEAN),
        ("7x5\n" + CLEAN, CLEAN),
        ("5\n7\n" + CLEAN, CLEAN),
        ("# Level one\n" + CLEAN + "\n\nS is the start, G the goal", CLEAN),
        ("```\n" + CLEAN + "\n```", CLEAN),
        (",,,,,,,\n" + "\n".join("," + row for row in spell(ROWS, ["", *"#SG"], ",")), CLEAN),
        ("S,,\n,,\n,#,G", "S..\n...\n.#G"),
        ("\t\tS\n\t#\t\nG\t\t", "..S\n.#.\nG.."),
        ("My maze,,\n,,\nS,,\n,#,G", "S..\n.#G"),
        ('grid = """\rS.\r.G\r"""', "S.\n.G"),
        ("maze = [['S', 0, 1],\n [1, 0, 'G']]  # it's [0]\nprint(maze)", "S.#\n#.G"),
        ('{"start": [0, 0], "maze": [[2, 0], [1, 3]]}', "S.\n#G"),
        ('MAZE = """\nS.\n#G\n"""', "S.\n#G"),
        ('"SFF",\n"FHG"', "S..\n.TG"),
        ("0,1,2\n1,0,1\n1,0,1\n1,0,1", "#S#\n#.#\n#G#"),
        ("   0  1  2\n0  2  0  0\n1  1  3  0", "S..\n#G."),
        ("#,S,#,#\n,,,\n#,#,G,#", "#S##\n....\n##G#"),
        (",,,\nS,T,T,G", "....\nSTTG"),
        ("Test\n" + CLEAN.replace("G", "E"), CLEAN),
        ("Level 3\n-------\n" + CLEAN, CLEAN),
        (CLEAN.replace("\n", "\n    "), CLEAN),
        ("+--+--+\n|S    |\n|  +  |\n|  | G|\n+--+--+", "#####\n#S..#\n#.#.#\n#.#G#\n#####"),
        ("S . .\n. # G", "S..\n.#G"),
        ("S O  X\nO X O\nO O G", "S.#\n.#.\n..G"),
        ("2 3\n" + CLEAN, CLEAN),
        ("y/x,1,2\n2,.,G\n1,S,#", ".G\nS#"),
        ("| | 1 | 2 |\n|-|-|-|\n| 2 | | +1 |\n| 1 | START | # |", ".G\nS#"),
        ("| S | . |\n|---|---|\n| # | G |", "S.\n#G"),
        ("| | 0 | 1 |\n|-|-|-|\n| 0 | S | |\n| 1 | # | G |", "S.\n#G"),
        ("SFFH\nFHFG", "S..T\n.T.G"),
        ('["SFF",\n "FHG"]', "S..\n.TG"),
        ("%  B\n% %%%%\nA", "#..G..\n#.####\nS....."),
        ("2 0\n1 3", "S.\n#G"),
        ("20\n13", "S.\n#G"),
        ("...\nSTG", "...\nSTG"),
        ("1 0 1\n1 0 1\n1 0 1", "#S#\n#.#\n#G#"),
        ("type octile\nheight 1\nwidth 5\nmap\n.GS.T", "S..G#"),
        (as_npy(np.array(numbers(ROWS), float)), CLEAN),
    ],
)
def test_files_as_people_write_them(text, expected):
    assert str(maze_of(text)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S..\n.?.\n..G", "line 2, column 2: the file does not say what '?'"),
        ("Title here\n  S.Q.\n  ...G", "line 2, column 5: the file does not say what 'Q'"),
        ("S...\n..\n...G", "line 2, column 3: this row has 2 cells"),
        ("#N/A,1,1,1\n2,0,0,3\n1,1,1,1", "line 1, column 1: the file does not say what '#N/A'"),
        ("S,,\n,G,", "line 1, column 3: this empty column may be floor or padding"),
        (
            '{"a": ["SFF", "FFF", "FFG"],\n"b": ["SFF", "FHF", "FFG"]}',
            "holds 2 mazes. Choose with: --maze a or --maze b",
        ),
        ("S..\n...", "line 1, column 1: the maze has no goal"),
        (".S#G", "line 1, column 2: the goal cannot be reached"),
        ("S  #\n\n## G", "line 2, column 1: this empty line"),
        ("3 3\nS.\n.G", "line 1, column 1: this line gives the size"),
        ("S.\n.G\n\nS.\n.G", "it holds 2 mazes"),
        ('grid = """\nS.\n!G\n"""', "line 3, column 1: the file does not say what '!'"),
        (
            'grid = "SG"\n[rules]\n  gaol = 3',
            "line 3, column 3: unknown rule 'gaol'. Did you mean 'goal'",
        ),
        ('grid = "SG"\n[rules]\nslip = nan', "line 3, column 1: slip must be a number from 0 to 1"),
        ('grid = "SG"\n[rules]\nwind = [1]', "line 3, column 1: wind needs 2 numbers"),
        ('grid = "SG"\n[learning]\nalhpa = 1', "line 3, column 1: unknown setting 'alhpa'"),
        ('grid = "SG"\nname = \n', "not valid TOML"),
        ("", "it is empty"),
        (bytes(range(256)), "not text"),
        ("S" + "." * 1023 + "G", "past the limit of 1024×1024"),
        (b"." * (2**24 + 1), "limit of 16 MB"),
        (as_npy(np.array([[{}]])), "with astype(int)"),
        (as_npy(np.zeros((2, 2, 2))), "rows and columns of numbers"),
        ("#####\n#S  G#\n#   #\n#####", "line 2, column 6: this row has 6 cells"),
        ("S . . #.\n. # . # .\n. . . # G", "line 1, column 8: a space is missing in '#.'"),
        ("0 0 0 2\n0 1 10\n3 0 0 0", "line 2, column 6: a space is missing in '10'"),
        ('{"rows": 2, "cols": 2, "goal": [1, 1], "walls": [[2, 2]]}', "outside the maze of 2×2"),
        ("SG" + "\n" * 200_000, "more lines than the limit of 100,000"),
        ('grid = "SG"\n' + "a." * 20_000 + "a = 1", "line 2, column 1: this key has far too many"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_name_the_place_and_the_cause(text, message):
    with pytest.raises(mt.InputError) as caught:
        mt.Settings.for_maze(maze_of(text))
    assert str(caught.value).startswith("m.txt") and message in str(caught.value)


def test_what_was_assumed_is_said():
    assert "starts are random" in maze_of("..\n.G").notes[-1]
    assert "gaps in the border" in maze_of("#.#\n#.#\n#.#").notes[-1]
    assert "corners" in maze_of("...\n...").notes[-1]
    assert "far apart" in maze_of("#..\n...").notes[-1]


def test_start_and_goal_options_replace_the_files():
    assert str(maze_of("S..G", start=(0, 2), goal=(0, 0))) == "G.S."
    with pytest.raises(mt.InputError, match="on a wall"):
        maze_of("S#\n.G", start=(0, 1))


def test_tiles_have_their_own_rewards():
    maze = mt.load("two-goals")
    assert mt.outcomes(maze, (0, 1), 3) == [(1, (0, 0), 1, True)]
    assert mt.solve(maze).best[0, 2].tolist() == [False, True, True, False]


@pytest.mark.parametrize("name", bundled())
def test_a_bundled_maze_survives_saving(name):
    maze = mt.load(name)
    mt.save(replace(maze, path=None), "copy.toml")
    copy = mt.load("copy.toml")
    assert (str(copy), copy.rules, copy.tiles, copy.learning) == (
        str(maze),
        maze.rules,
        maze.tiles,
        maze.learning,
    )
    assert copy.about == maze.about != ""


def test_saving_toml_keeps_its_comments():
    Path("m.toml").write_text('# mine\ngrid = "S.G"\n\n[rules]\ngoal = 3  # prize\nwall = -2\n')
    maze = mt.load("m.toml")
    mt.save(
        replace(maze, cells=maze_of("S..G").cells, rules=replace(maze.rules, goal=4.0)), "m.toml"
    )
    assert (
        Path("m.toml").read_text()
        == '# mine\ngrid = """\nS..G\n"""\n\n[rules]\ngoal = 4  # prize\nwall = -2\n'
    )


def test_rules_are_never_lost_to_a_plain_grid():
    with pytest.raises(mt.InputError, match="cannot hold rules"):
        mt.save(mt.load("cliff"), "cliff.txt")
