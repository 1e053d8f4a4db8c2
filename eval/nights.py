"""A scratch workspace that lives through nights, with a folder of saved answers for its model."""

import datetime
import json
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from strong_model import Trial, unanswered


class Waiting(Exception):
    """A prompt has no answer yet. Later ones depend on it, so the workspace stops here."""


class Life:
    def __init__(self, trial: Trial, answers: Path) -> None:
        self.trial, self.root, self.answers = trial, trial.root, answers

    def do(self, day: str, *words: str, is_wanted: Callable[[str], bool] = lambda _: True) -> dict[str, Any]:
        outcome = self.trial.command(day, *words)
        asked = sorted(unanswered(self.answers), key=lambda prompt: prompt.stat().st_mtime_ns)
        waiting = [prompt for prompt in asked if is_wanted(prompt.read_text())][:1]
        for prompt in set(asked) - set(waiting):
            prompt.unlink()
        if waiting:
            raise Waiting(f"{waiting[0]} waits, on {day}")
        return outcome

    def write_note(self, day: str, path: str, text: str) -> None:
        note = self.root / path
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(text)
        noon = datetime.datetime.fromisoformat(f"{day}T12:00Z").timestamp()
        os.utime(note, (noon, noon))

    def sleep(self, day: str) -> dict[str, Any]:
        """Runs the jobs of one night, and gives reflect's outcome."""
        outcome = self.do(day, "--run-once", "reflect")
        if datetime.date.fromisoformat(day).weekday() == 6:
            self.do(day, "--run-once", "tidy")
        return outcome


@contextmanager
def life_with(answers: Path | None, settings: dict[str, Any]) -> Iterator[Life]:
    """An empty workspace. The prompts that waited in `answers` are asked anew."""
    with tempfile.TemporaryDirectory() as scratch:
        answers = answers or Path(scratch, "answers")
        answers.mkdir(parents=True, exist_ok=True)
        for prompt in unanswered(answers):
            prompt.unlink()
        command = [sys.executable, str(Path(__file__).resolve().with_name("saved_answers.py")), str(answers.resolve())]
        root, config = Path(scratch, "workspace"), Path(scratch, "config.yaml")
        root.mkdir()
        config.write_text(json.dumps({"timezone": "UTC", "llm": {"command": command}, **settings}))
        yield Life(Trial(root, config), answers)
