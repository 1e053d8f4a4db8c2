"""Scores an agent on Memora (geniesinc/Memora, Apache-2.0) by that benchmark's own measure, FAMA.

The user's turns become daily notes, and each night runs on the autopilot. A model then answers each question from
MEMORY.md and `context` alone, and a judge answers the benchmark's yes-or-no questions on that. Prompts and answers are
files, as for strong_model.py, in one folder for each of the three parts. Call again until none waits.
"""

import argparse
import hashlib
import json
import sys
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from statistics import mean
from typing import Any

from nights import Life, Waiting, life_with

LOADED_CHARS = 20_000
ANSWER = """You are a personal assistant, and today is {day}. All that you know of the user is below. Answer their
message briefly, and use every detail that bears on it and still holds. Reply with plain text.

MEMORY.md:
{memory}
{context}
The user's message: {question}
"""
JUDGE = """Judge an assistant's response. Reply with a JSON list that has "yes" or "no" for each question, in order.

The response:
{response}

The questions:
{questions}
"""


def live(life: Life, persona: Path, has_nights: bool) -> str:
    """Returns the last day."""
    life.write_note("2025-01-01", "MEMORY.md", "# Memory\n")
    sessions = [json.loads(file.read_text()) for file in sorted(persona.glob("conversations/*.json"))]
    for day, talks in groupby(sessions, lambda session: str(session["date"])):
        text = f"# {day}\n"
        for number, talk in enumerate(talks, 1):
            turns = [turn["message"] for turn in talk["conversation"] if turn["speaker"] == "user_agent"]
            text += f"\n## What the user said ({number})\n" + "".join(f"- {' '.join(turn.split())}\n" for turn in turns)
        life.write_note(day, f"memory/{day}.md", text)
        if has_nights:
            life.sleep(day)
    life.do(day, "--engine", "local", "index")
    return day


def reply_to(prompt: str, folder: Path) -> str | None:
    folder.mkdir(parents=True, exist_ok=True)
    stem = folder / hashlib.sha256(prompt.encode()).hexdigest()[:12]
    if stem.with_suffix(".answer").exists():
        return stem.with_suffix(".answer").read_text()
    stem.with_suffix(".question").write_text(prompt)
    return None


def fama(checks: list[dict[str, Any]], verdicts: list[str]) -> float:
    right: dict[str, list[bool]] = defaultdict(list)
    for check, verdict in zip(checks, verdicts, strict=True):
        right[check["evaluation_type"]].append(verdict == check["expected_answer"])
    present, absent = right["memory_presence"], right["forgetting_absence"]
    return max(0.0, mean(present or [True]) - absent.count(False) / len(checks))


def score_of(question: dict[str, Any], life: Life, day: str, folders: tuple[Path, Path]) -> float | None:
    memory = (life.root / "MEMORY.md").read_text()[:LOADED_CHARS]
    context = life.do(day, "--engine", "local", "context", "--", question["question"])["context"]
    prompt = ANSWER.format(day=day, memory=memory, context=context, question=question["question"])
    if (response := reply_to(prompt, folders[0])) is None:
        return None
    checks = question["evaluation"]["evaluation_questions"]
    asked = "\n".join(f"{number}. {check['evaluation_question']}" for number, check in enumerate(checks, 1))
    verdicts = reply_to(JUDGE.format(response=response.strip(), questions=asked), folders[1])
    return None if verdicts is None else fama(checks, json.loads(verdicts))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("span", type=Path, help="a folder of Memora's, such as data/weekly")
    parser.add_argument("answers", type=Path, help="a folder for the prompts and their answers")
    parser.add_argument("personas", nargs="+")
    parser.add_argument("--without-nights", action="store_true", help="run no job, so that only search is left")
    parser.add_argument("--only-nights", action="store_true", help="stop before the benchmark's questions")
    arguments = parser.parse_args()
    side = "without" if arguments.without_nights else "with"
    folders = (arguments.answers / f"responses-{side}", arguments.answers / "verdicts")
    scores: dict[str, list[float | None]] = defaultdict(list)
    for name in arguments.personas:
        persona = arguments.span / name
        nights = arguments.answers / f"nights-{side}" / f"{arguments.span.name}-{name}"
        with life_with(nights, {"review": {"autopilot": True}}) as life:
            try:
                day = live(life, persona, not arguments.without_nights)
            except Waiting as waiting:
                sys.exit(str(waiting))
            questions = json.loads(next(persona.glob("evaluation_*.json")).read_text())["questions"]
            for task, asked in questions.items() if not arguments.only_nights else []:
                scores[task] += [score_of(question, life, day, folders) for question in asked]
    if missing := sum(found.count(None) for found in scores.values()):
        sys.exit(f"{missing} prompts wait in {folders[0]} and {folders[1]}")
    print("no prompt waits")
    for task, found in scores.items():
        print(f"{task}: {100 * mean(score or 0 for score in found):.1f} over {len(found)} questions")


if __name__ == "__main__":
    main()
