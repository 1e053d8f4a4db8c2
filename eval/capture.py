"""Scores `capture` on labelled turns: python3 eval/capture.py eval/capture/test.jsonl [--show]

Each turn goes through the binary that MEMSLEEP_BIN names, as a dry run in an empty workspace. A saved line is right if
it overlaps a sentence that is labelled worth keeping, by at least half of the longer of the two.
"""

import json
import os
import subprocess
import sys
import tempfile
from difflib import SequenceMatcher
from pathlib import Path

MARKS = (" (the user's words)", "（用戶原話）", "（用户原话）")


def saved_from(turn: str, workspace: str) -> list[str]:
    command = [os.environ["MEMSLEEP_BIN"], "-w", workspace, "--engine", "rules", "--json", "capture", "--dry-run"]
    hook = json.dumps({"prompt": turn})
    done = subprocess.run(command, input=hook, env={"HOME": workspace}, capture_output=True, text=True, check=True)
    lines: list[str] = [line["text"] for line in json.loads(done.stdout)["saved"]]
    for mark in MARKS:
        lines = [line.removesuffix(mark) for line in lines]
    return lines


def overlaps(saved: str, wanted: str) -> bool:
    shared = SequenceMatcher(None, saved, wanted, autojunk=False).find_longest_match().size
    return 2 * shared >= max(len(saved), len(wanted))


def main() -> None:
    turns = [json.loads(line) for line in Path(sys.argv[1]).read_text().splitlines()]
    saved_count = right = wanted_count = found = 0
    with tempfile.TemporaryDirectory() as workspace:
        for turn in turns:
            saved = saved_from(turn["text"], workspace)
            wrong = [line for line in saved if not any(overlaps(line, wanted) for wanted in turn["keep"])]
            missed = [wanted for wanted in turn["keep"] if not any(overlaps(line, wanted) for line in saved)]
            saved_count += len(saved)
            right += len(saved) - len(wrong)
            wanted_count += len(turn["keep"])
            found += len(turn["keep"]) - len(missed)
            if "--show" in sys.argv and (wrong or missed):
                print(turn["id"], "wrong:", wrong, "missed:", missed)
    print(f"{len(turns)} turns. Worth keeping: {right} of {saved_count} saved lines. Found: {found} of {wanted_count}.")


if __name__ == "__main__":
    main()
