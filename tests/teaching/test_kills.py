"""A process that teaches, corrects, imports and deletes is killed with SIGKILL."""

import subprocess
import sys
from collections import Counter
from pathlib import Path


def test_no_confirmed_lesson_is_lost_in_200_kills(tmp_path):
    # In a process of its own, because pytest's has threads and cannot fork safely.
    result = subprocess.run(
        [sys.executable, "-m", "tests.teaching.kills", tmp_path, "200"],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 0, result.stderr
    killed_during = Counter(result.stdout.split())
    assert killed_during.total() == 200
    for job in ("teach", "correct", "import", "delete", "discard", "restore", "open"):
        assert killed_during[job] >= 5, killed_during
