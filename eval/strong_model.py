"""Measures reflect and dream with a strong model on the workspaces that real_workspaces.py laid out.

A first call saves each prompt as answers/NAME.question beside the workspaces. Have a model write NAME.answer for each,
and call again.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from binary import BINARY
from real_score import count_verdicts, print_counts
from real_workspaces import DAILY_NOTE, Workspace, listed

DREAMS = 20
FIRST_SEED = 21


@dataclass
class Trial:
    """A scratch copy of one workspace, whose model is a folder of answers."""

    root: Path
    config: Path

    def run(self, day: str, job: str, *flags: str) -> dict[str, Any]:
        return self.command(day, "--run-once", job, *flags)

    def command(self, day: str, *words: str) -> dict[str, Any]:
        flags = ["-w", str(self.root), "-c", str(self.config), "--json", "--now", f"{day}T23:59:00Z"]
        done = subprocess.run([BINARY, *flags, *words], capture_output=True, text=True, check=True)
        outcome: dict[str, Any] = json.loads(done.stdout)
        return outcome


@contextmanager
def trial_of(
    workspace: Workspace, laid_out: Path, command: list[str], settings: dict[str, Any] | None = None
) -> Iterator[Trial]:
    with tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(laid_out / workspace.name / workspace.folder, Path(scratch, "workspace"))
        config = Path(scratch, "config.yaml")
        config.write_text(json.dumps({"timezone": "UTC", "llm": {"command": command}, **(settings or {})}))
        yield Trial(root, config)


def saved_answers(laid_out: Path) -> tuple[Path, list[str]]:
    """The folder of prompts and answers, and the `llm.command` that replies from it."""
    answers = (laid_out / "answers").resolve()
    answers.mkdir(exist_ok=True)
    return answers, [sys.executable, str(Path(__file__).resolve().with_name("saved_answers.py")), str(answers)]


def unanswered(answers: Path) -> list[Path]:
    return [path for path in answers.glob("*.question") if not path.with_suffix(".answer").exists()]


def score_reflect(labelled: Path, laid_out: Path, command: list[str]) -> None:
    total: Counter[str] = Counter()
    tokens: list[int] = []
    for workspace in listed(labelled):
        with trial_of(workspace, laid_out, command) as trial:
            outcome = trial.run(workspace.today, "reflect", "--since", workspace.since)
        labels = json.loads((labelled / "labels" / f"{workspace.name}.json").read_text())
        total.update(count_verdicts(outcome["suggestions"], labels))
        tokens.append(outcome["usage"]["tokens"])
    print_counts(total)
    print(f"tokens of a first run: median {statistics.median(tokens):.0f}, most {max(tokens)}")


def cost_of_nights(labelled: Path, laid_out: Path) -> None:
    """Runs reflect on each day that has a note, after a first run on the first such day. Replies are not counted."""
    tokens: list[int] = []
    for workspace in listed(labelled):
        with trial_of(workspace, laid_out, ["echo", "{}"]) as trial:
            notes = [DAILY_NOTE.fullmatch(str(path.relative_to(trial.root))) for path in trial.root.rglob("*.md")]
            days = sorted({note["day"] for note in notes if note and workspace.since <= note["day"] <= workspace.today})
            spent = [trial.run(day, "reflect")["usage"]["tokens"] for day in days]
        tokens += [night for night in spent[1:] if night]
    within = sum(night <= 25_000 for night in tokens)
    print(f"tokens of a night: median {statistics.median(tokens):.0f}, most {max(tokens)}")
    print(f"nights within 25,000: {within} of {len(tokens)}")


def print_dreams(labelled: Path, laid_out: Path, command: list[str]) -> None:
    """Prints each dream as a line of JSON, for a rater. The workspaces take turns."""
    workspaces = listed(labelled)
    for turn in range(DREAMS):
        workspace = workspaces[turn % len(workspaces)]
        with trial_of(workspace, laid_out, command) as trial:
            outcome = trial.run(workspace.today, "dream", "--seed", str(FIRST_SEED + turn // len(workspaces)))
        shown = {"workspace": workspace.name, "fragments": outcome["fragments"], "insights": outcome["suggestions"]}
        print(json.dumps(shown, ensure_ascii=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["reflect", "nights", "dreams"])
    parser.add_argument("list", type=Path, help="a folder with workspaces.tsv and labels/, such as eval/real/test")
    parser.add_argument("laid_out", type=Path, help="the destination that real_workspaces.py was given")
    arguments = parser.parse_args()
    answers, command = saved_answers(arguments.laid_out)
    if arguments.measure == "reflect":
        score_reflect(arguments.list, arguments.laid_out, command)
    elif arguments.measure == "dreams":
        print_dreams(arguments.list, arguments.laid_out, command)
    else:
        cost_of_nights(arguments.list, arguments.laid_out)
    if waiting := unanswered(answers):
        sys.exit(f"{len(waiting)} prompts in {answers} have no answer yet, and counted as finding nothing")


if __name__ == "__main__":
    main()
