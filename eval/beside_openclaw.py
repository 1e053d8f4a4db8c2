"""OpenClaw's own `memory index` and `memory search` beside ours, on the same notes and the same labelled questions.

AGENT_PATH has the folders with `node` and `openclaw`. It runs in a scratch home with no key, so it searches by words.
Its clock is set to the workspace's last day, as old notes lose weight, and Chinese questions get its trigram tokenizer.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from binary import command, place
from interfaces import run, seconds_of
from recall_score import CITED_LINE, labelled_copies

CHINESE = re.compile("[一-鿿]")


@dataclass
class Found:
    places: set[str]
    characters: int


@dataclass
class Searcher:
    index: Callable[[], object]
    search: Callable[[str], Found]


@contextmanager
def openclaw(notes: Path, today: str, question: str) -> Iterator[Searcher]:
    with tempfile.TemporaryDirectory() as home:
        shutil.copytree(notes, Path(home, ".openclaw/workspace"), ignore=shutil.ignore_patterns(".memsleep"))
        tokenizer = "trigram" if CHINESE.search(question) else "unicode61"
        settings = {"memory": {"search": {"provider": "none", "store": {"fts": {"tokenizer": tokenizer}}}}}
        Path(home, ".openclaw/openclaw.json").write_text(json.dumps(settings))
        shift = datetime.fromisoformat(f"{today}T23:00:00Z") - datetime.now(UTC)
        Path(home, "clock.cjs").write_text(
            f"const {{ now }} = Date; Date.now = () => now() + {shift.total_seconds():.0f}000;"
        )
        environment = {"HOME": home, "PATH": os.environ["AGENT_PATH"] + ":/usr/bin:/bin"}
        environment["NODE_OPTIONS"] = f"--require {home}/clock.cjs"

        def memory(*words: str) -> bytes:
            return subprocess.run(
                ["openclaw", "memory", *words], env=environment, capture_output=True, check=True
            ).stdout

        def search(question: str) -> Found:
            """A result counts with all of its lines, though its snippet may show fewer."""
            results = json.loads(memory("search", "--json", "--query", question))["results"]
            lines = {f"{hit['path']}:{at}" for hit in results for at in range(hit["startLine"], hit["endLine"] + 1)}
            return Found(lines, sum(len(hit["snippet"]) for hit in results))

        # Its first start in a home sets much else up, which is not timed.
        memory("status")
        yield Searcher(partial(memory, "index", "--force"), search)


@contextmanager
def memsleep(notes: Path, today: str, engine: str, way: str) -> Iterator[Searcher]:
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(notes, Path(scratch, "workspace"), ignore=shutil.ignore_patterns(".memsleep"))
        base = command(copy, "--engine", engine, "--now", f"{today}T23:00:00Z")

        def search(question: str) -> Found:
            printed = json.loads(run([*base, way, "--", question]))
            if way == "context":
                return Found(set(CITED_LINE.findall(printed["context"])), len(printed["context"]))
            return Found(set(map(place, printed["hits"])), sum(len(hit["text"]) for hit in printed["hits"]))

        yield Searcher(partial(run, [*base, "index"]), search)


def timings(notes: Path, today: str, engine: str, question: str) -> Iterator[tuple[str, float]]:
    with memsleep(notes, today, engine, "recall") as ours:
        yield "first `index`", seconds_of(ours.index)
    with openclaw(notes, today, question) as theirs:
        yield "OpenClaw: first `memory index`", seconds_of(theirs.index)
        yield "OpenClaw: `memory search`", min(seconds_of(partial(theirs.search, question)) for _ in range(2))


def print_answers(labels: Path, laid_out: Path) -> None:
    # For each question: whether it is answered, the characters returned, and the seconds.
    trials: dict[str, list[tuple[bool, int, float]]] = defaultdict(list)
    for root, labelled in labelled_copies(labels, laid_out):
        ours = [("rules", "recall"), ("local", "recall"), ("local", "context")]
        ways = {f"`{way}`, {engine}": memsleep(root, labelled["today"], engine, way) for engine, way in ours}
        theirs = openclaw(root, labelled["today"], labelled["messages"][0]["text"])
        for name, opening in (ways | {"OpenClaw's `memory search`": theirs}).items():
            with opening as searcher:
                searcher.index()
                for message in (message for message in labelled["messages"] if message["kind"] != "quiet"):
                    start = time.monotonic()
                    found = searcher.search(message["text"])
                    is_answered = not found.places.isdisjoint(message["answers"])
                    trials[name].append((is_answered, found.characters, time.monotonic() - start))
    print("| search | answered | characters, mean | ms, median |\n|---|---|---|---|")
    for name, results in trials.items():
        answered, characters, seconds = zip(*results, strict=True)
        share = f"{sum(answered)} of {len(answered)}"
        print(f"| {name} | {share} | {statistics.mean(characters):,.0f} | {statistics.median(seconds) * 1000:,.0f} |")
