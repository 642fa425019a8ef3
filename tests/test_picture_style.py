"""Pictures are the same whatever the user's matplotlib settings, which are left as they were."""

import os
import subprocess
import sys
from pathlib import Path

import matplotlib
import pytest
from helpers import ROOT

import maze_tui as mt
from maze_tui.study.plot import figure_of_chart

# Some are read as a figure is built, some as it is rendered, and some as it is saved.
SETTINGS = {
    "text.usetex": True,
    "font.family": "serif",
    "font.size": 20,
    "axes.grid": True,
    "axes.prop_cycle": "cycler(color='rg')",
    "xtick.labelbottom": False,
    "patch.antialiased": False,
    "text.antialiased": False,
    "savefig.facecolor": "black",
    "savefig.bbox": "tight",
    "svg.fonttype": "none",
    "pdf.compression": 0,
}


@pytest.fixture(scope="module")
def comparison():
    return mt.compare(["SG"], "sarsa", seeds=2, episodes=3)


@pytest.mark.parametrize("name", ["run.svg", "run.gif", "plot.pdf", "notebook"])
def test_a_picture_ignores_the_settings_and_keeps_them(name, comparison):
    run, seen = mt.train(["SG"], algorithm="sarsa", steps=1), set()

    def picture():
        if name == "notebook":
            return run._repr_png_()
        if name.startswith("plot"):
            comparison.plot(name)
        else:
            mt.draw(run, name, progress=lambda _: seen.add(matplotlib.rcParams["font.size"]))
        return Path(name).read_bytes()

    plain = picture()
    seen.clear()
    with matplotlib.rc_context(SETTINGS):
        before = dict(matplotlib.rcParams.copy())
        assert picture() == plain
        assert dict(matplotlib.rcParams.copy()) == before
    assert seen <= {SETTINGS["font.size"]}


def python(source, backend):
    variables = os.environ | {"MPLBACKEND": backend, "PYTHONPATH": str(ROOT)}
    done = subprocess.run([sys.executable, "-c", source], env=variables, capture_output=True)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().split()


def test_a_missing_backend_and_a_matplotlibrc_change_nothing():
    Path("matplotlibrc").write_text("".join(f"{k}: {v}\n" for k, v in SETTINGS.items()))
    source = "import maze_tui as mt; mt.draw(['SG'], 'theirs.png')"
    python(source, "module://matplotlib_inline.backend_inline")
    mt.draw(["SG"], "plain.png")
    assert Path("theirs.png").read_bytes() == Path("plain.png").read_bytes()


def test_the_program_keeps_its_backend():
    source = """
import os
from maze_tui.base.figures import default_style
with default_style():
    import matplotlib
print(matplotlib.get_backend(), os.environ["MPLBACKEND"])
"""
    assert python(source, "svg") == ["svg", "svg"]


def test_a_name_that_begins_with_an_underscore_is_in_the_legend(comparison):
    chart = comparison.chart()
    curves = [chart.curves[0]._replace(label=name, break_even=None) for name in ("_mine.py", "b")]
    legend = figure_of_chart(chart._replace(curves=curves)).axes[0].get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["_mine.py", "b"]
