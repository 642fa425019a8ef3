"""The lines of the algorithm that ran in a step, with the current one lit and its numbers."""

from typing import Any

import numpy as np

from maze_tui.base.text import amount, counted, number
from maze_tui.engine.formulas import spell, symbol_for
from maze_tui.engine.journal import Writes
from maze_tui.engine.records import Phase, Step
from maze_tui.maze.grid import ACTIONS, N_ACTIONS, Maze
from maze_tui.session.frame import RunFrame
from maze_tui.ui.lines import Line, bold, dim, key_name, line, signed, width_of
from maze_tui.ui.panels import update
from maze_tui.ui.panels.backups import whole_sum
from maze_tui.ui.panels.decision import draw_line, outcome_lines
from maze_tui.ui.widgets.panel import Panel
from maze_tui.views.glyphs import ARROWS, PLANNED
from maze_tui.views.reader import Inside


def code_for(phase: Phase | None, step: Step, has_h: bool) -> str:
    if phase is None:
        return "take a in s, see r and s′" if step.kind.has_agent else "take the next cell, s"
    target, _, formula = phase.formula.rpartition(" ← ")
    if phase.decision and phase.decision.epsilon is not None and formula.startswith("act("):
        return f"{target} ← ε-greedy on {'Q+H' if has_h else 'Q'} in {formula[4:-1]}"
    return phase.formula


def named_results(phase: Phase, maze: Maze) -> dict[str, str]:
    """What a line gave to its variables."""
    target, result = phase.sides[0], phase.result
    names, values = (
        (target.split(","), result) if isinstance(result, tuple) else ([target], [result])
    )
    if not target or result is None or len(names) != len(values):
        return {}
    return _spelled(dict(zip(names, values, strict=True)), maze)


def _spelled(values: dict[str, Any], maze: Maze) -> dict[str, str]:
    """With states as cells, and actions by name."""

    def spelled(name: str, value: Any) -> str:
        if name in ("a", "a′") and isinstance(value, int):
            return ACTIONS[value] if 0 <= value < N_ACTIONS else "none"
        if name in ("s", "s′") and isinstance(value, int):
            return str(maze.cell(value)) if value >= 0 else "the end"
        return spell(value)

    return {name: spelled(name, value) for name, value in values.items()}


def numbers_for(phase: Phase | None, step: Step, maze: Maze, has_h: bool) -> Line:
    if phase is None and not step.kind.has_agent:
        return line(f"s = {step.state}")
    if phase is None:
        slipped = f", slipping {step.direction}" if step.slipped else ""
        move = line(f"{step.state} ", bold(step.action), f" to {step.next_state}{slipped}")
        return line(*move, ", r = ", signed(step.reward, amount(step.reward)))
    if decision := phase.decision:
        return [*draw_line(decision), dim("; "), *outcome_lines(decision, has_h)[-1]]
    if phase.bellman_sum:
        return whole_sum(phase.bellman_sum, step.settings.gamma)
    (target, formula), results = phase.sides, named_results(phase, maze)
    said: Line = []
    if target in ("a", "a′") and results:
        said = [dim("s′ is terminal") if results[target] == "none" else bold(results[target])]
    elif len(results) > 1:
        said = line(", ".join(f"{name} = {value}" for name, value in results.items()))
    elif target and phase.result is not None and (formula != "0" or not phase.writes):
        said = update.sum_line(phase)
    if phase.cell and "s" not in results and not (said and phase.planned):
        pair = f"s = {phase.cell}" + (f", a = {phase.action}" if phase.action else "")
        said = [*said, dim(f"  with {pair}")] if said else line(pair)
    changed = [
        f"{counted(len(each.places), 'value')} of {each.name}"
        for each in _own_writes(phase)
        if len(each.places) > 1 or not said
    ]
    remarks = "; ".join(filter(None, [", ".join(changed), phase.comment]))
    return [*said, dim(f"  {remarks}" if said else remarks)] if remarks else said


class InsidePanel(Panel):
    def draw(self, run: RunFrame) -> None:
        if not (inside := run.inside):
            return
        step, height = inside.step, self.inner.height
        lines, lit_until = self._code(inside, run.maze, run.has_h)
        if (room := height - len(lines)) >= 2:
            details = self._reads(inside, run.maze, run.has_h) + self._writes(
                inside, run.maze, room
            )
            lines += [[], *details] if room > len(details) else details
        updated = any(phase.updates("Q") or phase.writes_to("Q") for phase in inside.done)
        corner = line(dim(f"{update.pairs_changed(step)} "), key_name("u")) if updated else None
        hidden = max(0, min(lit_until + 1, len(lines)) - height)
        self.show(lines[hidden:], f"Inside step {step.step:,}", corner)

    def _code(self, inside: Inside, maze: Maze, has_h: bool) -> tuple[list[Line], int]:
        """The lines, and where the lit one ends."""
        step, current, lit_until = inside.step, inside.phases_done, 0
        phases = [None, *step.phases]
        roomy = self.inner.height >= 2 * len(phases) + 8
        lines: list[Line] = []
        # Of a step with long loops, only the lines around the lit one are shown.
        count = (
            len(phases)
            if len(phases) <= self.inner.height
            else max(1, self.inner.height - 9, self.inner.height // 2)
        )
        first = max(0, min(current - count // 2, len(phases) - count))
        for index, phase in enumerate(phases[first : first + count], first):
            code = code_for(phase, step, has_h)
            if phase and phase.planned:
                code = f"{PLANNED} {code}"
            if step.settings.method.is_users:  # A line of their own file is worth finding again.
                code = f"{(phase and phase.line) or '':>2} {code}"
            if index == current:
                lines += self.wrapped(
                    [(f"▸ {code} ", f"bold {self.palette.ink_on('reached')} on reached")], "  "
                )
            else:
                lines += self.wrapped(
                    [(f"  {code}", "dim" if index > current else "text")], "     "
                )
            if index == current or (roomy and index < current):
                numbers = line("   ", *numbers_for(phase, step, maze, has_h))
                lines += self.wrapped(self.fitting(*update.tight(numbers)), "   ")
            if index == current:
                lit_until = len(lines)
        return lines, lit_until

    def _reads(self, inside: Inside, maze: Maze, has_h: bool) -> list[Line]:
        step, phase = inside.step, inside.phase
        if phase is None:
            terms = {"s": str(step.state), "a": step.action} if step.kind.has_agent else {}
        elif (decision := phase.decision) and decision.epsilon is None:
            terms = {f"π{a}": spell(each) for a, each in zip(ARROWS, decision.chances, strict=True)}
        elif decision and decision.epsilon is not None:
            scores = map(number, np.add(decision.q, decision.h).tolist())
            names = (f"{'Q+H' if has_h else 'Q'}{arrow}" for arrow in ARROWS)
            terms = {"ε": amount(decision.epsilon), **dict(zip(names, scores, strict=True))}
        elif phase.bellman_sum:
            reached = (term for term in phase.bellman_sum.terms if term.cell)
            terms = {f"V{term.cell}": spell(term.value) for term in reached}
        else:
            terms = _spelled(phase.terms, maze)
        return self._listed("reads", terms)

    def _writes(self, inside: Inside, maze: Maze, room: int) -> list[Line]:
        step, phase = inside.step, inside.phase
        if phase is None:
            seen = {"r": amount(step.reward), "s′": str(step.next_state)}
            return self._listed("writes", seen) if step.kind.has_agent else []
        lines: list[Line] = []
        for writes in _own_writes(phase):
            lines += _written_values(writes, maze, room)
        if lines:
            return [
                [bold("       " if n else "writes ", "dim"), *each] for n, each in enumerate(lines)
            ]
        return self._listed("writes", named_results(phase, maze))

    def _listed(self, verb: str, terms: dict[str, str]) -> list[Line]:
        """A term is never broken between two lines."""
        lines: list[Line] = []
        for name, value in terms.items():
            term = self.fitting([dim(f"{name} "), (f"{value}  ", "text")])
            if not lines or width_of(lines[-1] + term) > self.inner.width + 2:
                lines.append([bold(f"{'' if lines else verb:<7}", "dim")])
            lines[-1] += term
        return lines


def _own_writes(phase: Phase) -> list[Writes]:
    """Not those inside the kit's structures, whose layout would tell a reader nothing."""
    return [each for each in phase.writes if "." not in each.name]


def _written_values(writes: Writes, maze: Maze, most: int) -> list[Line]:
    """The largest changes first."""
    change = np.abs(np.subtract(writes.after, writes.before, dtype=float))
    lines: list[Line] = []
    for index in np.argsort(-change, kind="stable")[:most].tolist():
        place = int(writes.places[index])
        where = f"[{place}]"
        if writes.shape in ((maze.cells.size,), (maze.cells.size + 1,)):
            where = str(maze.cell(place)).replace(" ", "")
        elif writes.shape == (maze.cells.size, N_ACTIONS):
            where = f"{maze.cell(place // N_ACTIONS)}{ARROWS[place % N_ACTIONS]}".replace(" ", "")
        before, after = spell(writes.before[index].item()), spell(writes.after[index].item())
        lines.append(
            [dim(f"{symbol_for(writes.name)}{where} "), (before, "text"), dim(" to "), bold(after)]
        )
    return lines
