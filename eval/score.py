"""Scores reflect against labelled workspaces. A target is right if half of its evidence or more is labelled for it."""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

from labelled import lay_out, reflect


def place(citation: dict[str, Any]) -> str:
    return f"{citation['path']}:{citation['line']}"


def score(source: Path, folder: Path, engine: str, shows_errors: bool) -> Counter[str]:
    labels = lay_out(source, folder)
    suggestions = reflect(folder, labels, engine)
    reported = {place(item["target"]): item for item in suggestions if item["kind"] == "contradiction"}
    promoted = [{place(line) for line in item["evidence"]} for item in suggestions if item["kind"] == "promotion"]
    right = {
        target
        for target, item in reported.items()
        if 2 * sum(place(line) in labels.conflicts.get(target, ()) for line in item["evidence"])
        >= len(item["evidence"])
    }
    alerted = {target for target, item in reported.items() if item["risk"] == "high"}
    errors = [
        ("false", target, [place(line) for line in reported[target]["evidence"]]) for target in reported.keys() - right
    ]
    errors += [("missed", target, sorted(labels.conflicts[target])) for target in labels.conflicts.keys() - right]
    errors += [("not high", target, []) for target in (labels.high & right) - alerted]
    errors += [("not promoted", line, []) for line in labels.promotions.difference(*promoted)]
    for kind, target, evidence in sorted(errors) if shows_errors else []:
        lines = [at.rsplit(":", 1) for at in [target, *evidence[:2]]]
        print(kind, " << ".join((folder / path).read_text().split("\n")[int(line) - 1].strip() for path, line in lines))
    return Counter(
        right=len(right),
        reported=len(reported),
        labelled=len(labels.conflicts),
        high=len(labels.high),
        high_found=len(labels.high & right & alerted),
        false_alerts=len(alerted - right),
        lasting=len(labels.promotions),
        lasting_found=len(labels.promotions) - len(labels.promotions.difference(*promoted)),
        proposed=len(promoted) if labels.promotions else 0,
    )


def summary(paths: list[Path], engine: str, shows_errors: bool = False) -> str:
    total: Counter[str] = Counter()
    slowest = 0.0
    for source in paths:
        with tempfile.TemporaryDirectory() as scratch:
            start = time.monotonic()
            total.update(score(source, Path(scratch), engine, shows_errors))
            slowest = max(slowest, time.monotonic() - start)
    return (
        f"F1 {2 * total['right'] / (total['reported'] + total['labelled']):.2f}, "
        f"precision {total['right'] / max(1, total['reported']):.2f}, found {total['right']}/{total['labelled']}, "
        f"high risk {total['high_found']}/{total['high']} with {total['false_alerts']} false, "
        f"promotions {total['lasting_found']}/{total['lasting']} in {total['proposed']}, slowest {slowest:.1f} s"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="+", type=Path, help="NAME.json beside its workspace, or a .jsonl of pairs")
    parser.add_argument("--engine", default="local")
    parser.add_argument("--errors", action="store_true", help="list each error")
    arguments = parser.parse_args()
    print(summary([path.resolve() for path in arguments.labels], arguments.engine, arguments.errors))
