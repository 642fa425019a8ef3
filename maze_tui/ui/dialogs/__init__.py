"""Questions asked over a screen. They load on first use, which keeps the first frame early."""

lazy from maze_tui.ui.dialogs.choose import (
    Choose,
    Confirm,
    action_list,
    algorithm_list,
    how_to_switch,
    step_list,
)
lazy from maze_tui.ui.dialogs.forms import (
    ask_for_file,
    breakpoint_form,
    generate_form,
    go_to_form,
    last_episode_form,
    settings_form,
    single_form,
    size_and_rules_form,
)
lazy from maze_tui.ui.dialogs.open import Open
lazy from maze_tui.ui.dialogs.questions import dialog_for
lazy from maze_tui.ui.dialogs.text import TextDialog, changes_in, help_for, maze_facts
lazy from maze_tui.ui.dialogs.why import Why

__all__ = [
    "Choose",
    "Confirm",
    "Open",
    "TextDialog",
    "Why",
    "action_list",
    "algorithm_list",
    "ask_for_file",
    "breakpoint_form",
    "changes_in",
    "dialog_for",
    "generate_form",
    "go_to_form",
    "help_for",
    "how_to_switch",
    "last_episode_form",
    "maze_facts",
    "settings_form",
    "single_form",
    "size_and_rules_form",
    "step_list",
]
