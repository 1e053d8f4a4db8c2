"""Scores `context` on labelled messages to real workspaces. real/MESSAGES.md explains the labels."""

import argparse
import json
import re
import shutil
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from binary import command

CITED_LINE = re.compile(r"^ *- \[([^\]\n]+:\d+)\] ", re.MULTILINE)


def run(root: Path, today: str, *words: str) -> Any:
    done = subprocess.run(command(root, "--now", f"{today}T23:00:00Z", *words), capture_output=True, check=True)
    return json.loads(done.stdout)


def labelled_copies(labels: Path, laid_out: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """A scratch copy of each labelled workspace, with its labels."""
    for file in sorted(labels.glob("*.json")):
        with tempfile.TemporaryDirectory() as scratch:
            yield shutil.copytree(laid_out / file.stem, Path(scratch, file.stem)), json.loads(file.read_text())


def verdicts(message: dict[str, Any], block: str) -> dict[str, bool]:
    """Whether the block does right by a message, under each measure that applies to it."""
    served = CITED_LINE.findall(block)
    if message["kind"] == "quiet":
        return {"quiet messages get nothing": not served}
    is_answered = any(place in message["answers"] for place in served)
    found = {"the answer is in the block": is_answered, f"  of kind {message['kind']}": is_answered}
    if message["kind"] == "changed":
        values = [place for place in served if place in message["answers"] + message["old"]]
        found["the current value comes first"] = bool(values) and values[0] in message["answers"]
        found["  an old value comes first"] = bool(values) and values[0] not in message["answers"]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="a folder with NAME.json for each workspace")
    parser.add_argument("laid_out", type=Path, help="a folder with those workspaces")
    parser.add_argument("--engine", default="local")
    arguments = parser.parse_args()
    engine = ("--engine", arguments.engine)
    asked: Counter[str] = Counter()
    right: Counter[str] = Counter()
    sizes: list[int] = []
    for root, labels in labelled_copies(arguments.labels, arguments.laid_out):
        run(root, labels["today"], *engine, "--run-once", "reflect")
        run(root, labels["today"], *engine, "index")
        for message in labels["messages"]:
            block = run(root, labels["today"], *engine, "context", "--", message["text"])["context"]
            sizes += [len(block)] if block else []
            for measure, is_right in verdicts(message, block).items():
                asked[measure] += 1
                right[measure] += is_right
    for measure, count in asked.items():
        print(f"{measure}: {right[measure]} of {count}, {right[measure] / count:.2f}")
    print(f"a block has {sum(sizes) // max(len(sizes), 1)} characters on average")


if __name__ == "__main__":
    main()
