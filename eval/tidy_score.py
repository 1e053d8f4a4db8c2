"""Scores tidy on the real workspaces that real_workspaces.py laid out. tidy/LABELLING.md explains the labels.

With --model, a first call saves each prompt as answers/NAME.question beside the workspaces. Have a model write
NAME.answer for each, and call again.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from binary import BINARY
from real_workspaces import Workspace, listed

LINK_TARGET = re.compile(r"\]\([^)]*\)")


def letters_of(text: str) -> str:
    """What a move must not change: the letters and digits outside the targets of links."""
    return "".join(filter(str.isalnum, LINK_TARGET.sub("", text)))


def numbers_in(ranges: list[list[int]]) -> set[int]:
    return {number for first, last in ranges for number in range(first, last + 1)}


def count_lines(old: str, new: str, labels: dict[str, Any]) -> Counter[str]:
    """The letters in core and clutter lines, and in those that stayed or left. Of equal lines, clutter goes first."""
    lines = dict(enumerate(map(letters_of, old.split("\n")), start=1))
    remaining = Counter(map(letters_of, new.split("\n")))
    missing = Counter(lines.values()) - remaining
    groups = [{int(place.split(":")[1]) for place in group} for group in labels["repeats"]]
    counts: Counter[str] = Counter()
    for number in numbers_in(labels["core"]):
        twins = {number}.union(*(group for group in groups if number in group))
        counts["core"] += len(lines[number])
        if any(remaining[lines[twin]] for twin in twins):
            counts["kept"] += len(lines[number])
    for number in numbers_in(labels["out"]):
        counts["clutter"] += len(lines[number])
        if missing[lines[number]] > 0:
            missing[lines[number]] -= 1
            counts["gone"] += len(lines[number])
    return counts


def score(workspace: Workspace, root: Path, config: Path, labels: dict[str, Any]) -> Counter[str]:
    def run(*words: str) -> dict[str, Any]:
        flags = ["-w", str(root), "-c", str(config), "--json", "--now", f"{workspace.today}T23:59:00Z"]
        outcome: dict[str, Any] = json.loads(subprocess.check_output([BINARY, *flags, *words], stderr=subprocess.PIPE))
        return outcome

    memory = root / "MEMORY.md"
    before = memory.read_bytes()
    old = memory.read_text()
    suggestions = run("--run-once", "tidy")["suggestions"]
    run("accept", "--all", "--yes")
    new = memory.read_text()
    stored = letters_of("".join(page.read_text() for page in root.rglob("*.md") if page.parent.name != "suggestions"))
    counts = count_lines(old, new, labels)
    counts["suggestions"] = len(suggestions)
    counts["fits"] = len(new) <= 20_000
    counts["lost"] = sum(letters_of(line) not in stored for line in old.split("\n"))
    counts["settled"] = not run("--run-once", "tidy", "--dry-run")["suggestions"]
    if suggestions:
        run("undo")
    counts["undone"] = memory.read_bytes() == before
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="a folder with workspaces.tsv and labels/, such as eval/tidy/test")
    parser.add_argument("laid_out", type=Path, help="the destination that real_workspaces.py was given")
    parser.add_argument("--model", action="store_true", help="use a strong model's saved answers")
    arguments = parser.parse_args()
    settings: dict[str, Any] = {"timezone": "UTC"}
    if arguments.model:
        answers = (arguments.laid_out / "answers").resolve()
        answers.mkdir(exist_ok=True)
        replay = Path(__file__).resolve().with_name("saved_answers.py")
        settings["llm"] = {"command": [sys.executable, str(replay), str(answers)]}
    results: list[Counter[str]] = []
    for workspace in listed(arguments.list):
        labels = json.loads((arguments.list / "labels" / f"{workspace.name}.json").read_text())
        with tempfile.TemporaryDirectory() as scratch:
            root = shutil.copytree(arguments.laid_out / workspace.name / workspace.folder, Path(scratch, "workspace"))
            config = Path(scratch, "config.yaml")
            config.write_text(json.dumps(settings))
            results.append(score(workspace, root, config, labels))
    total: Counter[str] = sum(results, Counter())
    print(f"core kept {total['kept'] / total['core']:.2f}, clutter gone {total['gone'] / total['clutter']:.2f}")
    print(f"of {len(results)} files: {total['fits']} fit, {total['undone']} undone byte for byte")
    print(f"a second tidy finds nothing in {total['settled']}; lines lost: {total['lost']}")
    print(f"most suggestions: {max(counts['suggestions'] for counts in results)}")


if __name__ == "__main__":
    main()
