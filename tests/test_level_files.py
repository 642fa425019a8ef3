"""Teachers' levels, kept progress, and results that are handed in."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from placements import pieces
from solutions import GUIDES, first_proof, right_round

import maze_tui as mt
from maze_tui.base.jobs import finish
from maze_tui.game.campaign import campaign_levels, course_in
from maze_tui.game.case import Case
from maze_tui.game.guiding import guiding, score_of
from maze_tui.game.level import Score
from maze_tui.game.level_file import load_level
from maze_tui.game.progress import Progress
from maze_tui.game.results import BestResult, LevelResult, write_result
from maze_tui.game.tuning import Tuning

LEVELS = campaign_levels()
GUIDE = (
    'name = "Mine"\ngrid = "S..G"\n[level]\nmeasure = "steps"\nstars = [9, 6, 4]\nepisodes = 1\n'
)
GUIDE += "pieces = { signposts = 3 }\nlearning = { algorithm = 'sarsa', epsilon = 0 }\n"


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ('measure = "luck"', "line 3, column 1: unknown measure 'luck'"),
        ('measure = "steps"', "stars is missing"),
        ('measure = "steps"\nstars = [1, 3, 2]', "line 4, column 1: stars must be three numbers"),
        ('measure = "steps"\nstars = [3, 2, 1]\nchange = { alpha = [2] }', "alpha must be"),
        ('measure = "steps"\nstars = [1, 2, 3]\naim = 4', "with an aim"),
        ("seeds = 'many'", "seeds must be a whole number"),
        ('kind = "gide"', "Did you mean 'guide'"),
        ('kind = "guide"\nmeasure = "steps"', "pieces is missing"),
        ('measure = "steps"\npieces = { signs = 2 }', "unknown piece 'sign'"),
        ('kind = "tune"\nbugs = ["no-discount"]', "unknown entry of a tune level 'bugs'"),
        ('bugs = ["no-discount"]', "at least two"),
        ('bugs = ["no-discount", "old-action"]', 'set algorithm = "sarsa"'),
        ('bugs = ["no-discount", "../evil.py"]', "unknown bug"),
        ('questions = ["colour"]', "unknown question 'colour'"),
        ('questions = ["cells"]\nlearning = { algorithm = "value-iteration" }', "moves no agent"),
        ('questions = ["cells"]\nlearning = { algorithm = "evil.py" }', "cannot have code run"),
    ],
)
def test_a_teachers_slip_is_pointed_out(entries, message):
    Path("level.toml").write_text(f'grid = "S.G"\n[level]\n{entries}')
    with pytest.raises(mt.InputError, match=message):
        load_level(Path("level.toml"))


def test_a_level_is_read_however_it_is_spelled_and_saved():
    Path("a.toml").write_text(GUIDE)
    other = GUIDE.replace("pieces = { signposts", 'Kind = "Guide"\nPIECES = { Signpost')
    Path("b.toml").write_text(other.replace('"steps"', '"Steps"'), "utf-16", newline="\r\n")
    one, two = (load_level(Path(name)) for name in ("a.toml", "b.toml"))
    assert one.kind == two.kind == "guide" and one.stages == two.stages


def test_a_folder_is_chapters_in_the_order_of_their_numbers(cli):
    Path("course/10_last_week").mkdir(parents=True)
    Path("course/2 traces").mkdir()
    for name in ("10.toml", "9.toml", "2 traces/a.TOML", "10_last_week/a.toml", ".hidden.toml"):
        Path("course", name).write_text(GUIDE.replace("Mine", name))
    Path("course/maze.toml").write_text('grid = "S.G"')
    Path("course/bad.toml").write_text(GUIDE + "par = 0")
    first, *_ = chapters = course_in(Path("course")).chapters
    assert [each.title for each in chapters] == ["Course", "Traces", "Last week"]
    assert [level.name for level in first.levels] == ["9.toml", "10.toml"]
    assert len(first.troubles) == 1 and first.troubles[0].startswith("bad.toml, line 9")
    code, out, errors = cli("play", "course", "--list")
    assert code == 2 and "Last week" in out and "par must be" in errors
    shutil.copytree("course", "data/levels")
    listed = json.loads(cli("play", "--list", "--json")[1])["levels"]
    ours = [level.optional for level in campaign_levels().values()]
    assert [each["optional"] for each in listed] == [*ours, *[False] * 4]
    assert listed[len(ours)]["chapter"] == "Your levels"
    assert {each["kind"] for each in listed} == {"guide", "detective", "predict", "tune"}


def guide_score(level, text):
    placement, stage = pieces(text), level.stages[0]
    return score_of(stage, placement, finish(guiding(level.maze, stage, placement)).figure)


def hand_in(name, level, *scores):
    Path("class").mkdir(exist_ok=True)
    write_result(Path("class", name), LevelResult(level.name, level.key, list(scores)))


def scored(cli, *arguments):
    code, out, _ = cli("play", *arguments, "--score", "class", "--json")
    assert code == 0
    return {Path(each["file"]).stem: each for each in json.loads(out)["results"]}


def test_results_of_every_kind_are_scored_again_from_their_solutions(cli):
    guide, tune, predict, detective = (
        LEVELS[name] for name in ("forks", "the-cliff", "one-update", "loose-ends")
    )
    hand_in("guide.json", guide, guide_score(guide, GUIDES["forks"]))
    tuning, choice = Tuning(tune.maze, tune.stages[0]), ("sarsa", 0.1)
    tuning.figures[choice] = finish(tuning.attempting(choice)).figure
    hand_in("half.json", tune, tuning.score_of(choice), None)
    hand_in("predict.json", predict, right_round(predict.maze, predict.stages[0], 7).score)
    case = Case(detective.maze, detective.stages[0], 11)
    case.accusations = [finish(case.accusing(case.bug, step)) for step in (1, first_proof(case))]
    hand_in("detective.json", detective, case.score)
    hand_in("=boast.json", guide, guide_score(guide, "0,0>")._replace(stars=3))
    hand_in(
        "greedy.json", guide, Score(3, 1, guide_score(guide, "0,0> 0,1> 0,2> 1,0> 1,1>").solution)
    )
    hand_in("muddled.json", guide, case.score)
    Path("class/junk.json").write_bytes(b"\xff[")
    resaved = Path("class/guide.json").read_text()
    Path("class/resaved.JSON").write_text(resaved, "utf-16", newline="\r\n")
    Path("class/newer.json").write_text(
        resaved.replace('"format_version": 1', '"format_version": 2')
    )
    marks = scored(cli, "--csv", "marks.csv")
    stars = {"guide": 3, "resaved": 3, "half": 0, "predict": 3, "detective": 2, "=boast": 0}
    assert {
        name: mark["stars"] for name, mark in marks.items() if mark["stars"] is not None
    } == stars
    assert marks["half"]["figures"] == [tuning.figures[choice], None]
    remarks = {"=boast": "claims 3", "greedy": "only 4 signposts", "muddled": "not one of a guide"}
    for name, remark in (remarks | {"junk": "not a result", "newer": "newer release"}).items():
        assert remark in marks[name]["remark"]
    with Path("marks.csv").open(encoding="utf-8-sig") as file:
        assert [row["stars"] for row in csv.DictReader(file)][:3] == ["0", "2", ""]


def test_a_result_for_a_teachers_level_needs_that_level_and_outlives_an_edit(cli):
    Path("mine.toml").write_text(GUIDE)
    level = load_level(Path("mine.toml"))
    hand_in("one.json", level, guide_score(level, "0,0> 0,1> 0,2>"))
    assert "not known" in scored(cli)["one"]["remark"]
    assert (
        scored(cli, "mine.toml")["one"].items()
        >= {"stars": 3, "figures": [3], "remark": ""}.items()
    )
    Path("mine.toml").write_text(GUIDE + "par = 2")
    assert scored(cli, ".")["one"]["remark"].startswith("the level has changed")
    assert cli("play", "--score", "class", "--csv", "mine.toml")[0] == 2


def test_the_best_solution_is_kept_and_a_damaged_one_is_left_alone():
    level = LEVELS["first-signpost"]
    for text in ("3,2>", "3,2> 3,8>", "3,2> 3,5> 3,8>"):
        BestResult(level).note(0, guide_score(level, text))
    assert BestResult(level).scores == [guide_score(level, "3,2> 3,8>")]
    (path,) = Path("data/results").iterdir()
    path.write_text("{")
    best = BestResult(level)
    best.note(0, guide_score(level, "3,2>"))
    assert best.scores[0].stars == 2 and path.read_text() == "{"


@pytest.mark.parametrize(
    "content", ["{broken", '{"format_version": 2}', '{"format_version": 1, "entries": 3}']
)
def test_a_progress_file_that_cannot_be_read_is_left_alone(content):
    path = Progress().path
    path.parent.mkdir()
    path.write_text(content)
    progress = Progress()
    progress.note_best("duel", 3)
    assert progress.trouble and progress.entries == {"duel": 3} and path.read_text() == content


def test_an_unwritable_data_folder_is_no_obstacle():
    Path("data").write_text("a file where the folder should be")
    progress, best = Progress(), BestResult(LEVELS["forks"])
    progress.note_best("duel", 3)
    best.note(0, Score(1, 150, {}))
    assert "cannot be written" in progress.trouble and best.scores[0].stars == 1


def test_levels_that_differ_only_in_their_rules_keep_their_stars_apart():
    Path("a.toml").write_text(GUIDE)
    Path("b.toml").write_text(GUIDE + "[rules]\nstep = -9")
    Path("c.toml").write_text(f"# A comment\n{GUIDE}", newline="\r\n")
    one, other, same = (load_level(Path(f"{name}.toml")) for name in "abc")
    Progress().note_stage(one, 0, Score(2, 5, {}))
    assert [Progress().stars(level) for level in (one, other, same)] == [2, 0, 2]


def test_a_figure_that_is_never_reached_can_win_and_be_kept():
    level = LEVELS["the-cup"]
    BestResult(level).note(0, Score(3, float("inf"), {"pieces": []}))
    assert BestResult(level).scores == [Score(3, float("inf"), {"pieces": []})]


@pytest.mark.parametrize(
    "command",
    ["mud --epsilon 0.9", "mud --episodes 3", ". --rule slip=0.5", "--start 1,1", "--json"],
)
def test_an_option_that_would_do_nothing_is_refused(cli, command):
    code, _, errors = cli("play", *command.split())
    assert code == 2 and "terminal" not in errors


def test_a_fault_in_the_mazes_own_settings_is_given_one_place():
    Path("mine.toml").write_text(
        'grid = "S..G"\n[learning]\ntrace = "odd"\n[level]\nquestions = ["action"]'
    )
    with pytest.raises(mt.InputError, match=r"^mine\.toml, line 3, column 1: unknown trace"):
        load_level(Path("mine.toml"))
