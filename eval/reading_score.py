"""Scores the pages, the tasks and `context` on real workspaces after a model has read them.

real/MESSAGES.md explains the labels. Prompts and answers are files, as for strong_model.py. Call again until none
waits.
"""

import argparse
import json
import re
import shutil
import statistics
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from binary import place
from nights import Life, Waiting, life_with
from recall_score import verdicts

DAY = re.compile(r"20\d\d-\d\d-\d\d")
SMALL_NIGHT = 50
WHOLE_BUDGET = "2000000"


def first_run(life: Life, today: str) -> None:
    life.do(today, "--run-once", "reflect")
    life.do(today, "read", "--tokens", WHOLE_BUDGET)


def last_nights(life: Life, count: int, today: str) -> None:
    """Takes the notes of the last days away, and brings them back one night at a time."""
    notes = [(found[0], note) for note in life.root.glob("memory/**/*.md") if (found := DAY.search(note.name))]
    days = sorted({day for day, _ in notes if day <= today})[-count:]
    texts = [(day, str(note.relative_to(life.root)), note.read_text()) for day, note in notes if day >= days[0]]
    for _, path, _ in texts:
        (life.root / path).unlink()
    before = len((life.root / "MEMORY.md").read_text())
    for tonight in days:
        for day, path, text in texts:
            if day == tonight:
                life.write_note(day, path, text)
        life.sleep(tonight)
    print(f"  MEMORY.md went from {before} to {len((life.root / 'MEMORY.md').read_text())} characters")


def tokens_of(text: str) -> int:
    """As memsleep estimates them."""
    return sum(2 if character.isascii() else 7 for character in text) // 7


def small_nights(answers: Path) -> list[int]:
    """The tokens of each nightly prompt on few lines, without the core files."""
    sizes = []
    for prompt in (file.read_text() for file in answers.glob("*.question")):
        data = json.loads(prompt[prompt.index("\n{\n") : prompt.rindex("\n}\n") + 2])
        if "memory_is_whole" in data and 0 < sum(map(len, data["notes"].values())) <= SMALL_NIGHT:
            core = {key: lines for key, lines in data["memory"].items() if key.startswith(("MEMORY.md", "USER.md"))}
            sizes.append(tokens_of(prompt) - tokens_of(json.dumps(core, indent=0, ensure_ascii=False)))
    return sizes


def count_items(tasks: list[dict[str, Any]], labels: dict[str, Any]) -> Counter[str]:
    places = [{place(line) for line in [task, *task["copies"]]} for task in tasks]
    known = set(labels["arguable_items"]).union(*(item["places"] for item in labels["open_items"]))
    counts: Counter[str] = Counter()
    for item in labels["open_items"]:
        counts.update({"open items": 1, "open items found": any(own & set(item["places"]) for own in places)})
    return counts + Counter({"tasks": len(tasks), "tasks in no label": sum(not own & known for own in places)})


def is_one_name(ours: list[str], spellings: list[str]) -> bool:
    """Whether one spelling holds another as whole words."""
    pairs = [(own.lower(), other.lower()) for own in ours for other in spellings]
    both_ways = pairs + [(other, own) for own, other in pairs]
    return any(re.search(rf"(?<![a-z]){re.escape(part)}(?![a-z])", whole) for part, whole in both_ways)


def count_names(entities: list[dict[str, Any]], labels: dict[str, Any]) -> Counter[str]:
    pages = [[entity["name"], *entity["aliases"]] for entity in entities]
    main_names = [name["spellings"] for name in labels["names"]]
    known = [*labels["arguable_names"], *(spelling for name in main_names for spelling in name)]
    return Counter(
        {
            "main names": len(main_names),
            "main names found": sum(any(is_one_name(page, name) for page in pages) for name in main_names),
            "pages": len(pages),
            "pages in no label": sum(not is_one_name(page, known) for page in pages),
        }
    )


def count_all(life: Life, labels: dict[str, Any]) -> Counter[str]:
    today = labels["today"]
    counts = count_items(life.do(today, "tasks")["tasks"], labels)
    counts += count_names(life.do(today, "entity", "list")["entities"], labels)
    life.do(today, "--engine", "local", "index")
    for message in labels["messages"]:
        block = life.do(today, "--engine", "local", "context", "--", message["text"])["context"]
        for measure, is_right in verdicts(message, block).items():
            counts.update({f"{measure}, asked": 1, measure: is_right})
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="a folder with NAME.json for each workspace")
    parser.add_argument("laid_out", type=Path, help="a folder with those workspaces")
    parser.add_argument("answers", type=Path, help="a folder for the prompts and their answers")
    parser.add_argument("names", nargs="*", help="default: all that have labels")
    parser.add_argument("--nights", type=int, help="live so many last days one by one on the autopilot")
    parser.add_argument("--only-nights", action="store_true", help="score nothing")
    parser.add_argument("--keep", type=Path, help="copy each workspace here afterwards")
    arguments = parser.parse_args()
    total: Counter[str] = Counter()
    sizes: list[int] = []
    for name in arguments.names or sorted(file.stem for file in arguments.labels.glob("*.json")):
        labels = json.loads((arguments.labels / f"{name}.json").read_text())
        with life_with(arguments.answers / name, {"review": {"autopilot": bool(arguments.nights)}}) as life:
            shutil.copytree(arguments.laid_out / name, life.root, dirs_exist_ok=True)
            try:
                if arguments.nights:
                    last_nights(life, arguments.nights, labels["today"])
                else:
                    first_run(life, labels["today"])
            except Waiting as waiting:
                sys.exit(str(waiting))
            if not arguments.only_nights:
                total += count_all(life, labels)
                sizes += small_nights(life.answers)
            if arguments.keep:
                shutil.copytree(life.root, arguments.keep / name)
    print("no prompt waits")
    for measure, count in sorted(total.items(), key=lambda pair: pair[0].strip()):
        print(f"{measure.strip()}: {count}")
    if sizes:
        median = statistics.median(sizes)
        print(f"{len(sizes)} small nights, beyond the core files: median {median:.0f} tokens, most {max(sizes)}")


if __name__ == "__main__":
    main()
