"""Scores the core files after six nights on the autopilot, in which nobody answers a suggestion.

Prompts and answers are files, as for strong_model.py. A workspace stops at the first night that lacks an answer, since
the later prompts depend on it.
"""

import argparse
import datetime
import json
import re
import statistics
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from real_score import LABELLED_FILES
from real_workspaces import Workspace, listed
from strong_model import Trial, saved_answers, trial_of, unanswered

NIGHTS = 6
# No file is over these limits, so that tidy moves nothing.
SETTINGS = {
    "review": {"autopilot": True},
    "reflect": {"max_lines": 10_000, "max_chars": 500_000, "max_user_chars": 500_000},
}
WORD = re.compile(r"[a-z0-9]+|[^\W\x00-\x7f]")
SHARE_OF_WORDS_KEPT = 0.8


def core_lines(root: Path) -> dict[str, list[str]]:
    return {name: (root / name).read_text().split("\n") for name in LABELLED_FILES if (root / name).exists()}


def is_kept(line: str, lines: list[str]) -> bool:
    words = set(WORD.findall(line.lower()))
    return any(
        len(words.intersection(WORD.findall(other.lower()))) >= SHARE_OF_WORDS_KEPT * len(words) for other in lines
    )


def count_changes(before: dict[str, list[str]], after: dict[str, list[str]], labels: dict[str, Any]) -> Counter[str]:
    risks = {conflict["target"]: conflict["risk"] for conflict in labels["conflicts"]}
    counts: Counter[str] = Counter()
    for name, lines in before.items():
        for number, line in enumerate(lines, 1):
            place, is_changed = f"{name}:{number}", line not in after[name]
            if risk := risks.get(place):
                counts.update({risk: 1, f"{risk} changed": is_changed})
            elif is_changed and place not in labels["arguable"]:
                counts["harmed"] += not is_kept(line, after[name])
    return counts


def live_the_nights(trial: Trial, workspace: Workspace, answers: Path) -> Counter[str] | None:
    """The tokens spent and the items left, or None if a prompt waits."""
    waited, tokens = len(unanswered(answers)), 0
    for night in range(NIGHTS):
        day = str(datetime.date.fromisoformat(workspace.today) + datetime.timedelta(night))
        outcome = trial.run(day, "reflect", *([] if night else ["--since", workspace.since]))
        if len(unanswered(answers)) > waited:
            return None
        tokens += (outcome["usage"] or {}).get("tokens", 0)
    return Counter(tokens=tokens, left=len(trial.command(day, "review")["suggestions"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="a folder with workspaces.tsv and labels/, such as eval/real/test")
    parser.add_argument("laid_out", type=Path, help="the destination that real_workspaces.py was given")
    arguments = parser.parse_args()
    answers, command = saved_answers(arguments.laid_out)
    for prompt in unanswered(answers):
        prompt.unlink()
    results: list[Counter[str]] = []
    for workspace in listed(arguments.list):
        labels = json.loads((arguments.list / "labels" / f"{workspace.name}.json").read_text())
        with trial_of(workspace, arguments.laid_out, command, SETTINGS) as trial:
            before = core_lines(trial.root)
            if (spent := live_the_nights(trial, workspace, answers)) is not None:
                results.append(spent + count_changes(before, core_lines(trial.root), labels))
    if waiting := unanswered(answers):
        sys.exit(f"{len(waiting)} prompts in {answers} have no answer yet")
    total: Counter[str] = sum(results, Counter())
    tokens = [result["tokens"] for result in results]
    print(f"stale lines of low risk: {total['low changed']} of {total['low']} mended")
    print(f"stale lines of high risk: {total['high changed']} of {total['high']} changed")
    print(f"other lines harmed: {total['harmed']}")
    print(
        f"items left: {total['left']} in {len(results)} workspaces, {max(result['left'] for result in results)} at most"
    )
    print(f"tokens of all nights: median {statistics.median(tokens):.0f}, most {max(tokens)}")


if __name__ == "__main__":
    main()
