import pytest
from hypothesis import HealthCheck, settings

from maze_tui.cli.main import main
from maze_tui.engine.learner import Learner
from maze_tui.engine.program import Program
from maze_tui.history.replay import Replay
from maze_tui.session.publisher import Publisher

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_folders(tmp_path, monkeypatch):
    monkeypatch.setenv("MAZE_TUI_DATA", str(tmp_path / "data"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def cli(capsys):
    """Runs a command and returns its exit code, output and errors."""

    def call(*arguments):
        code = main([str(argument) for argument in arguments])
        return code, *capsys.readouterr()

    return call


@pytest.fixture
def never_compiling_files(monkeypatch):
    """Each user's file takes seconds to compile, which a test of something else can do without."""
    compile_program = Program.compile

    def compile_ours(program, *arguments):
        if not program.algorithm.path:
            compile_program(program, *arguments)

    monkeypatch.setattr(Program, "compile", compile_ours)
    monkeypatch.setattr(Replay, "preparing", lambda _: iter(()))
    monkeypatch.setattr(Learner, "needs_compiled_steps", lambda _: False)


@pytest.fixture(autouse=True)
def compiling_only_on_demand(request, monkeypatch):
    """The app compiles two loops for each learner while idle, which few tests have a use for."""
    if not request.node.get_closest_marker("compiles_ahead"):
        monkeypatch.setattr(
            Publisher, "compile", lambda self, _: setattr(self, "is_compiled", True)
        )
