"""Scores `check` and drift on public repositories whose instructions have drifted. None of their code is run.

drift/LABELLING.md explains the labels. With --answers, prompts and answers are files, as for strong_model.py. Call
again until none waits.
"""

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from binary import command, place
from nights import Waiting, life_with
from real_workspaces import git

KINDS = {"gone-path", "gone-symbol", "version"}


def check_out(labels: dict[str, Any], clones: Path, host: str, root: Path) -> None:
    clone = clones / labels["repo"].replace("/", "+")
    if not clone.exists():
        subprocess.run(["git", "clone", "-q", "--bare", f"{host}/{labels['repo']}", str(clone)], check=True)
    subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", str(clone), str(root)], check=True)
    git(root, "reset", "-q", labels["commit"])
    # A mirror may lack the largest files.
    subprocess.run(["git", "-C", str(root), "checkout", "-q", "."], capture_output=True, check=False)


def lines_of(finding: dict[str, Any], root: Path) -> set[str]:
    """A finding is on a whole entry, which may wrap."""
    target = finding["target"]
    lines = (root / target["path"]).read_text().split("\n")
    count = target["text"].count("\n") + 1
    starts = range(target["line"], max(target["line"] - count, 0), -1)
    start = next((at for at in starts if target["text"].split("\n")[0][:20] in lines[at - 1]), target["line"])
    return {f"{target['path']}:{at}" for at in range(start, start + count)}


def count(findings: list[tuple[set[str], str]], labels: dict[str, Any], is_verbose: bool) -> Counter[str]:
    stale = {line["place"] for line in labels["stale"]}
    certain = {line["place"] for line in labels["stale"] if line["check"] == "certain"}
    found = set().union(*(places for places, _ in findings))
    counts = Counter({"stale": len(stale), "stale found": len(stale & found)})
    counts.update({"certain": len(certain), "certain found": len(certain & found)})
    for places, said in findings:
        is_arguable = bool(places.intersection(labels.get("arguable", [])))
        is_false = any(line["place"] in places for line in labels["lookalikes"])
        verdict = "stale" if places & stale else "arguable" if is_arguable else "false" if is_false else "in no label"
        counts[f"findings {verdict}"] += 1
        if is_verbose and verdict != "stale":
            print(f"  {verdict}: {labels['repo']} {min(places)} {said}")
    if is_verbose:
        print(f"  missed in {labels['repo']}: {' '.join(sorted(stale - found))}")
    return counts


def score(labels: dict[str, Any], arguments: argparse.Namespace) -> Counter[str]:
    answers = arguments.answers and arguments.answers / labels["repo"].split("/")[1]
    with life_with(answers, {}) as life:
        check_out(labels, arguments.clones, arguments.host, life.root)
        if not answers:
            checked = json.loads(subprocess.run(command(life.root, "check"), capture_output=True, check=False).stdout)
            faults = [({place(fault)}, fault["message"]) for fault in checked["problems"] if fault["kind"] in KINDS]
            return count(faults, labels, arguments.verbose)
        outcome = life.do(git(life.root, "log", "-1", "--format=%cs").decode().strip(), "--run-once", "drift")
        findings = [(lines_of(finding, life.root), finding["reason"]) for finding in outcome["suggestions"]]
        entries, _, stated = map(int, re.findall(r"\d+", outcome["summary"]))
        spent = {"entries": entries, "tokens": outcome["usage"]["tokens"], "tokens stated": stated}
        spent["findings with an edit"] = sum(not finding["needs_text"] for finding in outcome["suggestions"])
        return count(findings, labels, arguments.verbose) + Counter(spent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="such as eval/drift/test.json")
    parser.add_argument("clones", type=Path, help="a folder outside the repository")
    parser.add_argument("names", nargs="*", help="default: all that have labels")
    parser.add_argument(
        "--answers", type=Path, help="a folder for a model's prompts and answers; else `check` is scored"
    )
    parser.add_argument("--host", default="https://github.com", help="where the repositories are cloned from")
    parser.add_argument(
        "-v", "--verbose", action="store_true", help="name each miss and each finding that is not stale"
    )
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    for labels in json.loads(arguments.labels.read_text()):
        if not arguments.names or labels["repo"].split("/")[1] in arguments.names:
            try:
                total += score(labels, arguments)
            except Waiting as waiting:
                sys.exit(str(waiting))
    print("no prompt waits")
    print(*(f"{measure}: {number}" for measure, number in sorted(total.items())), sep="\n")


if __name__ == "__main__":
    main()
