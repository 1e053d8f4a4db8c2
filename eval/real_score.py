"""Scores reflect on the real workspaces that real_workspaces.py laid out. real/LABELLING.md explains the labels."""

import argparse
import datetime
import json
import shutil
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from binary import command, place
from real_workspaces import Workspace, listed

LABELLED_FILES = {"MEMORY.md", "USER.md"}


@dataclass
class Run:
    suggestions: list[dict[str, Any]]
    cpu_seconds: float
    peak_mib: float


def reflect(root: Path, day: str, *more: str) -> Run:
    words = command(root, "--now", f"{day}T23:59:00Z", "--run-once", "reflect", *more)
    done = subprocess.run(["time", "-f", "%U %S %M", *words], capture_output=True, text=True, check=True)
    user, system, kib = (float(figure) for figure in done.stderr.split()[-3:])
    return Run(json.loads(done.stdout)["suggestions"], user + system, kib / 1024)


def next_night(root: Path, workspace: Workspace) -> Run:
    """A run on the next day, whose note is the longest one of the workspace again."""
    tomorrow = str(datetime.date.fromisoformat(workspace.today) + datetime.timedelta(1))
    longest = max(root.glob("memory/**/20*.md"), key=lambda note: note.stat().st_size)
    shutil.copyfile(longest, root / f"memory/{tomorrow}.md")
    return reflect(root, tomorrow)


def count_verdicts(suggestions: list[dict[str, Any]], labels: dict[str, Any]) -> Counter[str]:
    conflicts = {conflict["target"]: set(conflict["evidence"]) for conflict in labels["conflicts"]}
    lessons = [set(lines) for lines in labels["promotions"]]
    worth_keeping = set(labels["arguable_promotions"]).union(*lessons)
    counts = Counter(conflicts=len(conflicts), lessons=len(lessons))
    promoted: set[str] = set()
    for item in suggestions:
        evidence = {place(line) for line in item["evidence"]}
        if item["kind"] == "promotion":
            promoted |= evidence
            counts["sound" if evidence & worth_keeping else "junk"] += 1
        elif item["kind"] != "contradiction":
            continue
        elif item["target"]["path"] not in LABELLED_FILES:
            counts["elsewhere"] += 1
        elif evidence & conflicts.get(place(item["target"]), set()):
            counts["right"] += 1
        elif place(item["target"]) not in labels["arguable"]:
            counts["false"] += 1
    counts["lessons offered"] = sum(bool(lines & promoted) for lines in lessons)
    return counts


def print_counts(total: Counter[str]) -> None:
    print(f"contradictions: {total['right']} of {total['conflicts']} found, {total['false']} false")
    print(f"in files with no labels: {total['elsewhere']}")
    print(f"promotions: {total['sound']} sound, {total['junk']} junk")
    print(f"lessons: {total['lessons offered']} of {total['lessons']} offered")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="a folder with workspaces.tsv and labels/, such as eval/real/test")
    parser.add_argument("laid_out", type=Path, help="the destination that real_workspaces.py was given")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    first_runs: list[Run] = []
    later_runs: list[Run] = []
    for workspace in listed(arguments.list):
        labels = json.loads((arguments.list / "labels" / f"{workspace.name}.json").read_text())
        with tempfile.TemporaryDirectory() as scratch:
            root = shutil.copytree(arguments.laid_out / workspace.name / workspace.folder, Path(scratch, "workspace"))
            first_runs.append(reflect(root, workspace.today, "--since", workspace.since))
            later_runs.append(next_night(root, workspace))
        total.update(count_verdicts(first_runs[-1].suggestions, labels))
    seconds = [run.cpu_seconds for run in first_runs]
    print(f"{len(first_runs)} workspaces")
    print_counts(total)
    print(f"first run: {sum(seconds) / len(seconds):.1f} CPU s on average, {max(seconds):.1f} at most")
    print(f"next night: {max(run.cpu_seconds for run in later_runs):.1f} CPU s at most")
    print(f"memory: {max(run.peak_mib for run in first_runs + later_runs):.0f} MiB at most")


if __name__ == "__main__":
    main()
