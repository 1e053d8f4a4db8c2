"""Scores `capture` on labelled turns.

Each turn goes through the binary that MEMSLEEP_BIN names, in an empty workspace. A saved line is right if it overlaps a
sentence that is labelled worth keeping, by at least half of the longer of the two.
"""

import argparse
import json
import subprocess
import sys
from difflib import SequenceMatcher
from pathlib import Path

from binary import BINARY
from nights import Life, Waiting, life_with

DAY = "2026-03-09"
MARKS = (" (the user's words)", "（用戶原話）", "（用户原话）")


def saved_lines(turns: list[str], life: Life, has_model: bool) -> list[str]:
    """A model's later questions, on the note itself, are left unasked."""
    engine = [] if has_model else ["--engine", "rules"]
    flags = ["-w", str(life.root), "-c", str(life.trial.config), "--now", f"{DAY}T12:00:00Z", *engine]
    for turn in turns:
        hook = json.dumps({"prompt": turn})
        subprocess.run([BINARY, *flags, "capture"], input=hook, capture_output=True, text=True, check=True)
    if has_model:
        life.do(DAY, "--run-once", "reflect", is_wanted=lambda prompt: '"turns": {' in prompt)
    lines = [line[2:] for note in life.root.glob("memory/*.md") for line in note.read_text().splitlines()[2:]]
    for mark in MARKS:
        lines = [line.removesuffix(mark) for line in lines]
    return lines


def overlaps(saved: str, wanted: str) -> bool:
    shared = SequenceMatcher(None, saved, wanted, autojunk=False).find_longest_match().size
    return 2 * shared >= max(len(saved), len(wanted))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("turns", type=Path, help="such as eval/capture/test.jsonl")
    parser.add_argument(
        "--answers", type=Path, help="a folder for a model's prompts and answers, as for strong_model.py"
    )
    parser.add_argument("--show", action="store_true", help="print each fault")
    arguments = parser.parse_args()
    turns = [json.loads(line) for line in arguments.turns.read_text().splitlines()]
    with life_with(arguments.answers, {}) as life:
        try:
            saved = saved_lines([turn["text"] for turn in turns], life, arguments.answers is not None)
        except Waiting as waiting:
            sys.exit(str(waiting))
    wanted = [sentence for turn in turns for sentence in turn["keep"]]
    wrong = [line for line in saved if not any(overlaps(line, sentence) for sentence in wanted)]
    missed = [sentence for sentence in wanted if not any(overlaps(line, sentence) for line in saved)]
    if arguments.show:
        print(*(f"wrong: {line}" for line in wrong), *(f"missed: {line}" for line in missed), sep="\n")
    print(f"Worth keeping: {len(saved) - len(wrong)} of {len(saved)} saved lines, from {len(turns)} turns.")
    print(f"Found: {len(wanted) - len(missed)} of {len(wanted)}.")


if __name__ == "__main__":
    main()
