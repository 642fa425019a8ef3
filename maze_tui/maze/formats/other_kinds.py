"""Files that hold a maze in a way that we do not read, each with what to do about it."""

import re

from maze_tui.maze.formats.symbol_grid import FileError

_AS_GRID = "Write it as rows of # for wall and . for floor, with S and G."
_AS_PNG = "If it is a clean drawing of a maze, save it as PNG."
_WITH_POSTS = "Redraw it with + for each corner, and - and | for the walls."
# A pattern, what the file then is, and what to do.
_BY_FIRST_BYTES = (
    (rb"PK\x03\x04.*(xl/|\.spreadsheet)|\xd0\xcf\x11\xe0", "a workbook", "Save the sheet as CSV."),
    (rb"PK\x03\x04|\x1f\x8b|7z\xbc|Rar!", "an archive or a document", "Take the maze out of it."),
    (rb"\xff\xd8\xff|RIFF....WEBP|II\*\0|MM\0\*", "a JPEG, WebP or TIFF picture", _AS_PNG),
    (rb"%PDF", "a PDF", _AS_PNG),
    (rb"\x80[\x02-\x05]", "a pickle, which could run code", "Save its array with numpy.save."),
    (rb"MATLAB \d", "a MATLAB file", "Save the matrix as CSV."),
    (rb"(?=[\0-\x0f]{256}\Z).*[^\n\r\t]", "a micromouse .maz file", _AS_GRID),
)
_BY_TEXT = (
    (r"\A\s*<(\?xml|svg|!doctype|html)", "SVG, XML or HTML", _AS_PNG),
    (r'\A\s*\{\s*"cells":(?s:.*)"cell_type"', "a notebook", "Copy the maze into a .py file."),
    (r"[┌┐└┘├┤┬┴┼╋┏┓┗┛╔╗╚╝]", "drawn with box-drawing characters", _WITH_POSTS),
    (r"(?m)^ *_[_ ]+\n+ *[|_][^\n+]*[_|] *\n+ *[|_]", "drawn with underscores", _WITH_POSTS),
    (r"(?m)^ (- )+-? *\n\|.*\n[- ]*\n\|", "drawn with thin walls and no posts", _WITH_POSTS),
    (
        r"(?m)^ *\+-+\+ *\n *\|[^\n]*:[^\n]*\| *\n *\|[^\n]*:",
        "a map of Taxi, which is no maze",
        _AS_GRID,
    ),
    (
        r'\A\W*(x|y|row)[,;\t "]+(x|y|col|column)\b[\w,;\t "]*\n+\W*\d',
        "a list of cells with no size",
        _AS_GRID,
    ),
    (r"(?m)^[ \[]*\[[\d. ]+ \.\.\. ", "an array that NumPy printed in part", "Use numpy.save."),
    (r"(?m)^(WG){3,}\s*$", "MiniGrid's printed form, with two characters for a cell", _AS_GRID),
    (r"\A\s*0 0( [01]){4}\s+(0 1|1 0)( [01]){4}\s+(0 2|2 0) ", "a micromouse list", _AS_GRID),
    (
        r"(?m)^ *\w+: *(\n *- |[|>]-? *\n|\n +\w+:)",
        "YAML",
        _AS_GRID,
    ),
)


def refuse_by_bytes(data: bytes) -> None:
    for pattern, kind, cure in _BY_FIRST_BYTES:
        if re.match(pattern, data, re.DOTALL):
            raise FileError(f"it is {kind}. {cure}")


def refuse_by_text(text: str) -> None:
    head = "\n".join(text[:8000].splitlines()) + "\n"
    for pattern, kind, cure in _BY_TEXT:
        if re.search(pattern, head, re.IGNORECASE):
            raise FileError(f"it is {kind}. {cure}")
