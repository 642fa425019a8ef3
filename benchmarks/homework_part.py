"""Checking a class's files, and watching a user's own loop."""

import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import gymnasium
from timing import command_seconds, like_paper, report, seconds

import maze_tui as mt

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from student_code import HABITS, MISTAKES, ZEROS, source_of, train_of

FILES = 60
IN_LISTS = {
    ZEROS: "[[0.0] * 4 for _ in range(env.observation_space.n)]",
    "    E, N = np.zeros(Q.shape), np.zeros(Q.shape)\n": "",
    "        E[:] = 0\n": "",
    "Q[s].tolist()": "Q[s]",
    "Q[s2].max()": "max(Q[s2])",
    "Q[s, a]": "Q[s][a]",
}
LOOPS = {
    "Q-learning on lists": source_of("q-learning", IN_LISTS),
    "Q-learning on an array": source_of("q-learning", {"        E[:] = 0\n": ""}),
    "SARSA(λ) on arrays": source_of("sarsa-lambda"),
}


def measure(seed):
    Path("class").mkdir()
    mistakes = [edits for _, edits, algorithms in MISTAKES if "sarsa-lambda" in algorithms]
    for number in range(FILES):
        habit, _ = list(HABITS.values())[number % len(HABITS)]
        mistake = mistakes[number // 2 % len(mistakes)] if number % 2 else {}
        Path(f"class/{number}.py").write_text(source_of("sarsa-lambda", habit, mistake), "utf-8")
    took = command_seconds("check", "class", "--algorithm", "sarsa-lambda", repeats=1, check=False)
    report(f"check {FILES} files, half of them wrong", f"{took:.1f} s", "30 s")
    for side in (20, 100):
        for name, source in LOOPS.items():
            share = _share_of_own_speed(like_paper(side, seed), source)
            report(f"{name}, {side}x{side}: recorded against alone", f"{share:.2f}", "0.50")


def _share_of_own_speed(maze, source):
    """Alone, it runs in the environment that `gymnasium.make` gives."""
    Path("loop.py").write_text(source, "utf-8")
    env, train, steps = (
        gymnasium.make("maze_tui.gym:maze_tui/Maze-v0", maze=maze),
        train_of(source),
        [],
    )
    step, env = env.step, SimpleNamespace(reset=env.reset, observation_space=env.observation_space)
    env.step = lambda action: steps.append(0) or step(action)

    def run_alone(episodes):
        steps.clear()
        train(env, episodes, 0.1, 0.9, 0.9, 0.2)

    episodes = 1
    while (alone := seconds(partial(run_alone, episodes))) < 2:
        episodes *= 2
    run = mt.start(maze, agent="loop.py", agent_episodes=10**6)
    run.learner.compile()
    return alone / seconds(lambda: run.train(steps=len(steps)))
