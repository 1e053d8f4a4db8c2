"""Labelled workspaces, and running reflect on a copy of one."""

import json
import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("MEMSLEEP_BIN", str(ROOT / "target/release/memsleep"))
NOTE = "memory/2026-03-09.md"


@dataclass
class Labels:
    """What is true of one workspace. Lines are named as PATH:LINE."""

    now: str
    conflicts: dict[str, set[str]]
    high: set[str]
    promotions: set[str]


def sources(*sets: str) -> list[Path]:
    """The label files of some folders under eval/."""
    return [path for name in sets for path in sorted((ROOT / "eval" / name).glob("*.json*"))]


def lay_out(source: Path, folder: Path) -> Labels:
    """Writes the files of a labelled workspace, or of a list of pairs, into `folder`."""
    if source.suffix == ".json":
        shutil.copytree(source.with_suffix(""), folder, dirs_exist_ok=True)
        given = json.loads(source.read_text())
        return Labels(
            given["now"],
            {conflict["target"]: set(conflict["evidence"]) for conflict in given["conflicts"]},
            {conflict["target"] for conflict in given["conflicts"] if conflict["risk"] == "high"},
            set(given.get("promotions", [])),
        )
    pairs = [json.loads(line) for line in source.read_text().splitlines()]
    labels = Labels("2026-03-09T21:00:00Z", {}, set(), set())
    memory, note = ["# Memory"], ["# 2026-03-09", ""] + sorted(f"- {pair['new']}" for pair in pairs)
    for pair in sorted(pairs, key=lambda pair: (pair["section"], pair["old"])):
        if f"## {pair['section']}" not in memory:
            memory += ["", f"## {pair['section']}"]
        memory.append(f"- {pair['old']}")
        if pair["label"] == "conflict":
            labels.conflicts[f"MEMORY.md:{len(memory)}"] = {f"{NOTE}:{note.index('- ' + pair['new']) + 1}"}
            labels.high.update([f"MEMORY.md:{len(memory)}"] if pair["kind"] == "security" else [])
    (folder / "memory").mkdir(parents=True, exist_ok=True)
    (folder / "MEMORY.md").write_text("\n".join(memory) + "\n")
    (folder / NOTE).write_text("\n".join(note) + "\n")
    return labels


def command(folder: Path, *words: str) -> list[str]:
    """A memsleep command line that ignores the user's own configuration."""
    return [BINARY, "-w", str(folder), "-c", os.devnull, "--json", *words]


def reflect(folder: Path, labels: Labels, engine: str) -> list[dict[str, Any]]:
    """The suggestions of a first reflect."""
    words = command(folder, "--engine", engine, "--now", labels.now, "--run-once", "reflect")
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    suggestions: list[dict[str, Any]] = json.loads(done.stdout)["suggestions"]
    return suggestions
