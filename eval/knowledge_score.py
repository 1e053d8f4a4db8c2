"""Scores `entity list` and `tasks` on real workspaces. real/MESSAGES.md explains the labels."""

import argparse
import re
from collections import Counter
from pathlib import Path
from typing import Any

from recall_score import labelled_copies, run
from score import place


def forms_of(entity: dict[str, Any]) -> set[str]:
    """A name and its aliases, without case, spaces or punctuation."""
    return {re.sub(r"[\W_]", "", form.lower()) for form in [entity["name"], *entity["aliases"]]}


def count_names(found: list[dict[str, Any]], labels: dict[str, Any]) -> Counter[str]:
    ours = set().union(*map(forms_of, found))
    known = set().union(*map(forms_of, labels["names"] + labels["other_names"]))
    return Counter(
        {
            "names": len(labels["names"]),
            "names found": sum(bool(forms_of(name) & ours) for name in labels["names"]),
            "names listed": len(found),
            "names in no label": sum(not forms_of(entity) & known for entity in found),
        }
    )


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
        total.update(count_names(run(root, labels["today"], "entity", "list")["entities"], labels))
        total.update(count_items(run(root, labels["today"], "tasks")["tasks"], labels))
    for what in ["names", "items"]:
        print(f"{what}: {total[f'{what} found']} of {total[what]} found", end="; ")
        print(f"{total[f'{what} in no label']} of the {total[f'{what} listed']} listed are in no label")


if __name__ == "__main__":
    main()
