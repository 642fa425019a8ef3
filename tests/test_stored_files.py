"""Files written by earlier releases. Never remake these with a later one."""

import hashlib
import json
import shutil

import numpy as np
import pytest
from helpers import ROOT

import maze_tui as mt
from maze_tui.game.campaign import campaign_levels
from maze_tui.game.level import Score
from maze_tui.game.level_file import load_level
from maze_tui.game.progress import Progress

FORMAT_1 = ROOT / "tests/data/format-1"
FORMAT_2 = ROOT / "tests/data/format-2"
FORMAT_3 = ROOT / "tests/data/format-3"
FORMAT_4 = ROOT / "tests/data/format-4"
# A run of each algorithm in format 3, and the same made by a copy of its file as it then was.
BUILT_IN, USERS = (ROOT / f"tests/data/format-3-{whose}" for whose in ("built-in", "users"))
# For each run, what release 0.1.0 had at steps before and after the one at which it was saved.
# Each run has changed settings, forced moves and an edit, in a maze with slip, wind and restarts.
DIGESTS = json.loads((FORMAT_1 / "digests.json").read_text())
# That release's hasarsa-map has been replaced, so its past cannot be replayed.
OLD_MAP = DIGESTS.pop("hasarsa-map")


def digest(run):
    # Adding 0 gives −0 the bytes of 0.
    tables = (run.q + 0, run.h + 0, run.results["total"] + 0)
    return hashlib.sha256(b"".join(each.tobytes() for each in tables)).hexdigest()[:16]


@pytest.mark.parametrize("name", [*DIGESTS, "hasarsa-map", "short"])
def test_a_format_1_run_opens_with_all_that_it_stores(name):
    run = mt.load_run(FORMAT_1 / f"{name}.npz")
    with np.load(FORMAT_1 / f"{name}.npz") as file:
        meta = json.loads(file["meta"].item())
        assert np.array_equal(run.q, file["q"]) and np.array_equal(run.h, file["h"])
        assert np.array_equal(run.episode_rows, file["episodes"])
        assert np.array_equal(run.maze.cells, file["cells_1"])
    assert meta["settings"].items() <= run.settings.options().items()
    assert run.steps == meta["position"]["steps"]
    assert [event.step for event in run.timeline.events] == [e["step"] for e in meta["events"]]


@pytest.mark.parametrize("name", DIGESTS)
def test_a_format_1_run_rewinds_and_continues_to_the_bit(name):
    run = mt.load_run(FORMAT_1 / f"{name}.npz")
    assert {step: digest(run.seek(int(step))) for step in DIGESTS[name]} == DIGESTS[name]


@pytest.mark.parametrize("name", DIGESTS)
def test_a_format_1_run_saved_again_keeps_its_past_and_future(name):
    mt.save(mt.load_run(FORMAT_1 / f"{name}.npz"), "again.npz")
    run = mt.load_run("again.npz")
    for step in ("2500", "502"):
        assert digest(run.seek(int(step))) == DIGESTS[name][step]


def test_a_format_1_run_of_the_old_map_learner_keeps_its_map_and_goes_on():
    run = mt.load_run(FORMAT_1 / "hasarsa-map.npz")
    with np.load(FORMAT_1 / "hasarsa-map.npz") as file:
        assert np.array_equal(run.memory["map.beliefs"] == 3, file["beliefs"] == 3)
    with pytest.raises(mt.InputError, match="can still go forwards"):
        run.seek(9)
    assert digest(run) == OLD_MAP["2003"]
    assert mt.evaluate(run.train(episodes=300)).arrival_chance > 0.99
    assert digest(run.seek(2003)) == OLD_MAP["2003"]


@pytest.mark.parametrize(
    ("folder", "name"),
    [
        (folder, name)
        for folder in (FORMAT_2, FORMAT_3, BUILT_IN, FORMAT_4)
        for name in json.loads((folder / "digests.json").read_text())
        if name != "curious"
    ],
    ids=lambda value: getattr(value, "name", value),
)
def test_a_later_format_rewinds_and_continues_to_the_bit(folder, name):
    expected = json.loads((folder / "digests.json").read_text())[name]
    run = mt.load_run(folder / f"{name}.npz")
    assert {step: digest(run.seek(int(step))) for step in expected} == expected


@pytest.mark.parametrize(
    ("name", "expected"), json.loads((FORMAT_4 / "report-digests.json").read_text()).items()
)
def test_a_format_4_run_has_the_same_v_and_policy_to_the_bit(name, expected):
    run = mt.load_run(FORMAT_4 / f"{name}.npz")
    for step, stored in expected.items():
        run.seek(int(step))
        reported = (run.v + 0).tobytes() + (run.policy + 0).tobytes()
        assert hashlib.sha256(reported).hexdigest()[:16] == stored


@pytest.mark.parametrize("name", json.loads((USERS / "digests.json").read_text()))
def test_a_users_copy_of_each_algorithm_keeps_working_with_its_run(name, never_compiling_files):
    expected = json.loads((USERS / "digests.json").read_text())[name]
    assert digest(mt.load_run(USERS / f"{name}.npz")) == expected["403"]
    run = mt.load_run(USERS / f"{name}.npz", USERS / f"{name}.py")
    assert {step: digest(run.seek(int(step))) for step in expected} == expected


def test_a_format_2_run_of_a_users_algorithm_opens_without_its_file():
    run = mt.load_run(FORMAT_2 / "curious.npz")
    assert (run.settings.kappa, run.memory["N"].sum(), run.steps) == (0.5, 2003, 2003)


def test_format_1_progress_keeps_its_stars_and_scores(tmp_path, cli):
    (tmp_path / "data").mkdir()
    shutil.copy(FORMAT_1 / "progress.json", tmp_path / "data")
    progress, before = Progress(), json.loads((FORMAT_1 / "progress.json").read_text())["entries"]
    listed = json.loads(cli("play", "--list", "--json")[1])["levels"]
    assert {each["name"]: each["stars"] for each in listed if each["stars"]} == {
        **{"One update": 3, "The far prize": 2, "Light the path": 1, "Worth the walk": 3},
        **{"The cliff": 2, "Corridors": 3, "The paper": 2},
    }
    assert progress.stage_stars(campaign_levels()["too-much-of-a-good-thing"], 0) == 3
    progress.note_stage(campaign_levels()["one-update"], 0, Score(1, 2, {}))
    assert Progress().entries == before
    assert progress.stars(load_level(FORMAT_1 / "own-level.toml")) == 2


def test_format_1_results_of_every_kind_keep_their_stars(cli):
    scored = json.loads(cli("play", "--score", FORMAT_1 / "results", "--json")[1])["results"]
    assert [(each["level"], each["stars"], each["remark"]) for each in scored] == [
        ("Loose ends", 2, ""),
        ("Forks", 3, ""),
        ("One update", 3, ""),
        ("The far prize", 3, ""),
    ]
