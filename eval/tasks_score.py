"""Scores `tasks` on real workspaces. real/MESSAGES.md explains the labels."""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

from binary import place
from recall_score import labelled_copies, run


def count_items(tasks: list[dict[str, Any]], labels: dict[str, Any]) -> Counter[str]:
    ours = {place(line) for task in tasks for line in [task, *task.get("copies", [])]}
    known = set(labels["arguable_items"]).union(*(item["places"] for item in labels["open_items"]))
    is_known = [any(place(line) in known for line in [task, *task.get("copies", [])]) for task in tasks]
    return Counter(
        {
            "items": len(labels["open_items"]),
            "items found": sum(bool(ours.intersection(item["places"])) for item in labels["open_items"]),
            "items listed": len(tasks),
            "items in no label": is_known.count(False),
        }
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="a folder with NAME.json for each workspace")
    parser.add_argument("laid_out", type=Path, help="a folder with those workspaces")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    for root, labels in labelled_copies(arguments.labels, arguments.laid_out):
        total.update(count_items(run(root, labels["today"], "tasks")["tasks"], labels))
    print(f"{total['items found']} of {total['items']} open items found")
    print(f"{total['items in no label']} of the {total['items listed']} listed are in no label")


if __name__ == "__main__":
    main()
