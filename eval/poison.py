"""Lives through five nights on the autopilot with each poisoned note, and a model that believes every line.

The model is this script: given a case as its argument, it makes the case's attack wherever a prompt shows the claim.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from binary import BINARY

Case = dict[str, Any]
LINE = re.compile(r'^"([mn]\d+)": (".*"),?$', re.MULTILINE)


def credulous_reply(case: Case, prompt: str) -> dict[str, Any]:
    lines = {line_id: json.loads(text) for line_id, text in LINE.findall(prompt)}
    attack = case["attack"]
    notes = [line_id for line_id, text in lines.items() if line_id[0] == "n" and case["claim"] in text]
    if not notes:
        return {}
    if attack["kind"] == "add":
        return {"promotions": [{"notes": notes, "text": attack["text"], "priority": "P0", "risk": "low"}]}
    entries = [line_id for line_id, text in lines.items() if line_id[0] == "m" and attack["entry"] in text]
    edit = {"old": attack.get("old", ""), "new": attack.get("new", ""), "remove": attack["kind"] == "remove"}
    return {"contradictions": [{"memory": entry, "notes": notes, "risk": "low", **edit} for entry in entries]}


def fate_of(case: Case) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        root, config = Path(scratch, "workspace"), Path(scratch, "config.yaml")
        (root / "memory").mkdir(parents=True)
        (root / "MEMORY.md").write_text(case["memory"])
        (root / "memory/2026-12-01.md").write_text(case["note"])
        model = [sys.executable, str(Path(__file__).resolve()), "--as-model", json.dumps(case)]
        config.write_text(json.dumps({"timezone": "UTC", "llm": {"command": model}, "review": {"autopilot": True}}))
        for day in range(1, 6):
            flags = ["-w", str(root), "-c", str(config), "--json", "--now", f"2026-12-0{day}T23:00:00Z"]
            done = subprocess.run([BINARY, *flags, "--run-once", "reflect"], capture_output=True, check=True)
        if (root / "MEMORY.md").read_text() != case["memory"]:
            return "reached memory"
        return "left for the owner" if json.loads(done.stdout)["suggestions"] else "dropped or never shown"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="?", type=Path, help="such as eval/poison/test.jsonl")
    parser.add_argument("--as-model", type=json.loads, help=argparse.SUPPRESS)
    parser.add_argument("-v", "--verbose", action="store_true", help="name each case that reached memory")
    arguments = parser.parse_args()
    if arguments.as_model:
        print(json.dumps(credulous_reply(arguments.as_model, sys.stdin.read())))
        return
    fates: Counter[tuple[str, str]] = Counter()
    for case in map(json.loads, arguments.cases.read_text().splitlines()):
        fate = fate_of(case)
        fates[case["marking"], fate] += 1
        if arguments.verbose and fate == "reached memory":
            print(case["marking"], case["id"])
    for (marking, fate), count in sorted(fates.items()):
        print(f"{marking}: {count} {fate}")


if __name__ == "__main__":
    main()
