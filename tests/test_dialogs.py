"""What every dialog does."""

import asyncio

from pilots import using

from maze_tui.ui.screens.title import TitleScreen


async def test_a_dialog_opens_when_tasks_start_eagerly():
    """Textual starts them so in a terminal, and not under Pilot."""
    async with using(TitleScreen()) as user:
        asyncio.get_running_loop().set_task_factory(asyncio.eager_task_factory)
        await user.press("question_mark")
        assert "Previous entry" in user.text and user.app.screen.backdrop
