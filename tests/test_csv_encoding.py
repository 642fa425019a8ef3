"""Excel reads a CSV file as UTF-8 only if it begins with a byte order mark."""

import codecs
from pathlib import Path

import pandas
import pytest

COMPARE = "compare Zoë.txt --algorithm sarsa --seeds 1 --episodes 2"


@pytest.mark.parametrize(
    ("command", "column"),
    [
        (f"{COMPARE} --csv", "maze"),
        (f"{COMPARE} --episodes-csv", "maze"),
        ("check Zoë.py --csv", "file"),
        ("play --score Zoë.txt --csv", "file"),
    ],
)
def test_a_table_with_names_has_the_mark_and_replaces_one_with_or_without(cli, command, column):
    Path("Zoë.txt").write_text("S.G")
    table = Path("table.csv")
    cli(*command.split(), table)
    written = table.read_bytes()
    assert written.startswith(codecs.BOM_UTF8) and "Zoë" in pandas.read_csv(table)[column][0]
    for earlier in (written, written.removeprefix(codecs.BOM_UTF8)):
        table.write_bytes(earlier + b"stale")
        cli(*command.split(), table)
        assert table.read_bytes() == written


def test_a_log_of_steps_is_ascii_and_needs_no_mark(cli):
    cli("train", "tiny", "--algorithm", "sarsa", "--steps", 5, "--log", "log.csv")
    assert Path("log.csv").read_bytes().isascii()
