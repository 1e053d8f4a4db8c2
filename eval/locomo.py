"""Recall@10 on LoCoMo, with one workspace for each conversation, a note for each day and a bullet for each turn."""

import json
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from binary import command

# These questions have no answer in the conversation.
ADVERSARIAL = 5


def write_notes(conversation: dict[str, Any], folder: Path) -> dict[tuple[str, int], str]:
    """Returns the id of the turn at each path and line."""
    (folder / "memory").mkdir()
    turns = {}
    for name, session in conversation.items():
        if isinstance(session, list):
            day = time.strftime(
                "%Y-%m-%d", time.strptime(conversation[f"{name}_date_time"].split(" on ")[1], "%d %B, %Y")
            )
            note = folder / f"memory/{day}.md"
            lines = note.read_text().splitlines() if note.exists() else [f"# {day}", ""]
            for turn in session:
                lines.append(re.sub(r"\s+", " ", f"- {turn['speaker']}: {turn['text']} {turn.get('blip_caption', '')}"))
                turns[f"memory/{day}.md", len(lines)] = turn["dia_id"]
            note.write_text("\n".join(lines) + "\n")
    return turns


def recall_at_10(data: Path, engine: str) -> float:
    found = []
    for sample in json.loads(data.read_text()):
        questions = [
            (re.sub(r"\s+", " ", question["question"]), wanted)
            for question in sample["qa"]
            if question["category"] != ADVERSARIAL
            and (wanted := set(re.findall(r"D\d+:\d+", str(question["evidence"]))))
        ]
        with tempfile.TemporaryDirectory() as scratch:
            turns = write_notes(sample["conversation"], Path(scratch))
            subprocess.run(command(Path(scratch), "--engine", engine, "index"), check=True, capture_output=True)
            asked = "".join(f"{question}\n" for question, _ in questions)
            replies = subprocess.check_output(
                command(Path(scratch), "--engine", engine, "recall", "--batch"), input=asked, text=True
            )
        for (_, wanted), reply in zip(questions, replies.strip().split("\n"), strict=True):
            hits = {turns.get((hit["path"], hit["line"])) for hit in json.loads(reply)["hits"]}
            found.append(len(wanted & hits) / len(wanted))
    return statistics.mean(found)
