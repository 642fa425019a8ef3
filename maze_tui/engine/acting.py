"""Runs in which an agent moves through the maze and learns from what happens."""

from typing import Any

from maze_tui.base.arrays import Records
from maze_tui.base.errors import InputError
from maze_tui.base.jit import lightened, with_light_structures
from maze_tui.engine.learner import Learner
from maze_tui.engine.loop import RUNAWAY_DELTA, Task, at_step, note_episode
from maze_tui.engine.probe import Probe, after_step, before_step, note_watched
from maze_tui.kit.agent import NO_ACTION, Agent
from maze_tui.kit.random_streams import Generator, draw, keyed_word, pick, uniform
from maze_tui.maze.grid import N_ACTIONS
from maze_tui.maze.mdp import ends_episode, move, with_noise

STEPS_BETWEEN_DROPS = 64

# Each copy of the loop sees its own values of these: an algorithm's functions, or defaults.
_UNBOUND: Any = None
act = learn = see = bonus = start_episode = drop_faint_traces = plan = alpha_for = _UNBOUND
# Whether the probe is heeded. Without it, the loop is quicker and compiles sooner.
PROBING = False
PLANNING = NOISY = False


def run_steps(
    my: Agent,
    task: Task,
    count: int,
    step_stream: Generator,
    episode_stream: Generator,
    finished: Records,
    probe: Probe,
) -> None:
    """Take so many steps, or until `finished` is full or the probe halts."""
    agent, rules, light_probe = with_light_structures(my), lightened(task), lightened(probe)
    mdp, at = rules.mdp, agent.position[0]
    state, action, start = int(at["state"]), int(at["action"]), int(at["start"])
    steps, length, earned = int(at["steps"]), int(at["episode_steps"]), float(at["episode_reward"])
    epsilon, alpha, episodes = float(at["epsilon"]), float(at["alpha"]), 0
    first = int(at["episodes"]) + 1
    for index in range(count):
        step_stream, choice_word, slip_word = draw(step_stream)
        steps += 1
        now = at_step(
            agent, epsilon, steps, alpha_for(agent, state, action, alpha), first + episodes
        )
        if PROBING:
            before_step(light_probe, index, now, state, action)
        went = move(mdp, state, action, uniform(slip_word), start)
        if NOISY:
            went = with_noise(mdp, went, state, uniform(keyed_word(steps, task.noise_key)))
        rules.visits[state] += 1
        length += 1
        earned += went.reward
        terminated = ends_episode(went.event)
        truncated = length >= task.max_steps and not terminated

        at["steps"], at["choice_word"] = steps, choice_word
        at["explored"] = at["forced"] = False
        see(now, state, action, went.reward, went.landed, went.event)
        extra = bonus(now, state, action, went.next_state)
        reward = went.reward + extra
        chosen, delta = learn(now, state, action, reward, went.next_state, terminated, truncated)
        if PLANNING:
            if PROBING:
                note_watched(light_probe, now, delta, False)
            plan(now)
            chosen = NO_ACTION if terminated else act(now, went.next_state)
        if length % STEPS_BETWEEN_DROPS == 0:
            drop_faint_traces(now)
        state, action = went.next_state, 0 if terminated else as_action(chosen)

        if terminated or truncated:
            note_episode(at, length, earned, went.event, finished[episodes])
            episodes += 1
            epsilon = max(epsilon * task.epsilon_decay, min(epsilon, task.min_epsilon))
            alpha *= task.alpha_decay
            now = at_step(agent, epsilon, steps, alpha, first + episodes)
            episode_stream, choice_word, start_word = draw(episode_stream)
            state = start = pick(mdp.starts, start_word)
            length, earned = 0, 0.0
            at["choice_word"], at["explored"] = choice_word, False
            start_episode(now)
            action = as_action(act(now, state))

        halted = False
        if PROBING:
            note_watched(light_probe, now, delta, PLANNING)
            halted = after_step(light_probe, index, now, went, extra, chosen, delta, truncated)
        if not abs(delta) < RUNAWAY_DELTA:
            at["diverged"] = True
            break
        if halted or episodes == len(finished):
            break
    at["state"], at["action"], at["start"] = state, action, start
    at["choice_word"], at["overruled"] = 0, False
    at["episode_steps"], at["episode_reward"] = length, earned
    at["epsilon"], at["alpha"] = epsilon, alpha


def as_action(chosen: int) -> int:
    if not 0 <= chosen < N_ACTIONS or chosen != int(chosen):
        raise InputError("act and learn must return an action from 0 to 3")
    return int(chosen)


class ActingLearner(Learner):
    loop = staticmethod(run_steps)

    def _begin_episode(self) -> None:
        at = self._at
        choice_word, start_word = self._episode_stream.words(self.episodes, 1)[0].tolist()
        start = pick(self.mdp.starts, start_word)
        at["state"], at["start"], at["choice_word"] = start, start, choice_word
        at["explored"] = at["forced"] = False
        self._call("start_episode")
        # Only the decision is wanted, so the memory need not be watched.
        recorder = self._recorder({})
        with self.settings.method.blamed():
            at["action"] = action = as_action(recorder.call(recorder.hooks["act"], start))
        at["choice_word"], at["overruled"] = 0, False
        self.decision = recorder.decision_on(start, action)

    def _resume_in_new_maze(self) -> None:
        at, standable = self.position, self.maze.standable.ravel()
        is_cut_off = self.mdp.to_goal[at.state] < 0 and not self.maze.exits.flat[at.state]
        if not standable[at.state] or is_cut_off:
            self._begin_episode()
        elif not standable[at.start]:
            self._at["start"] = self.mdp.start
