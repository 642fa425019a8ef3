"""What the greedy policy earns, in a line."""

from maze_tui.study.performance import Performance, figure, percent
from maze_tui.ui.lines import Line, bold, dim, line


def performance_lines(performance: Performance | None) -> list[Line]:
    """From the longest wording to the shortest."""
    chance, earned, best_chance, best = performance or (None, None, None, None)
    if chance is None or earned is None:
        return [[]]
    arrives = line(dim("arrives "), bold(percent(chance, 0)))
    earns = line(dim("earns "), bold(figure(earned)))
    if best_chance is None or best is None:
        return [line(*arrives, " ", *earns), arrives]
    most, highest = percent(best_chance, 0), figure(best)
    # That the best policy always arrives goes without saying.
    of_most = dim("" if most == "100%" else f"/{most}")
    return [
        line(*arrives, dim(f" (best {most}) · "), *earns, dim(f" (best {highest})")),
        line(*arrives, of_most, dim(" · "), *earns, dim(f" of {highest}")),
        line(*arrives, of_most, " ", *earns, dim(f"/{highest}")),
        line(*arrives, of_most, " ", bold(figure(earned)), dim(f"/{highest}")),
        line(*arrives, of_most),
    ]
