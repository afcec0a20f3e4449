import asyncio
import threading

import pytest

from custom_components.own_words.teaching.worker import Priority, Worker


async def test_commands_go_first_and_a_failure_reaches_only_its_caller():
    worker, gate, order = Worker(), threading.Event(), []
    jobs = [
        asyncio.create_task(worker.run(*job))
        for job in (
            (Priority.COMMAND, gate.wait),
            (Priority.UPKEEP, order.append, "upkeep"),
            (Priority.LESSON, order.append, "lesson"),
            (Priority.COMMAND, order.append, "command"),
        )
    ]
    await asyncio.sleep(0)
    gate.set()
    with pytest.raises(ValueError, match="invalid literal"):
        await worker.run(Priority.COMMAND, int, "x")
    await asyncio.gather(*jobs)
    await worker.stop()
    assert order == ["command", "lesson", "upkeep"]
