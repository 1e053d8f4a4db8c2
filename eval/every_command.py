"""Prints a table of the time of every command, hook, MCP tool and view, on invented workspaces and on any real ones."""

import argparse
import datetime
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote

import beside_openclaw
from binary import command
from interfaces import mcp, median_of, page, run
from speed import FACTS, LAST_DAY, invented_lines, make_workspace

MESSAGE = "which port does the backup use?"
NAME = "Postgres"
READING = [
    ["status"], ["review"], ["digest", "--dry-run"], ["questions"], ["audit"], ["verify"], ["doctor"], ["check"],
    ["index"], ["recall", MESSAGE], ["tasks"], ["entity", "list"], ["entity", "get", NAME], ["graph"], ["stats"],
    ["tags"], ["read", "--dry-run"],
]  # fmt: skip
TOOLS = {"recall": {"query": MESSAGE}, "context": {"message": MESSAGE}, "review": {}, "tasks": {}}
VIEWS = ["inbox", "tidy", "memory", "timeline", "people", f"entity?q={NAME}", "tasks", "health"]


def with_a_history(folder: Path, days: int) -> Path:
    """Its MEMORY.md has had one recorded edit for each day."""
    make_workspace(folder, days)
    notes = (folder / "memory").rename(folder.with_name("notes"))
    lines, facts = (folder / "MEMORY.md").read_text().splitlines(keepends=True), invented_lines(FACTS[::-1])
    for back in reversed(range(days)):
        lines[1 + back % (len(lines) - 1)] = next(facts)
        (folder / "MEMORY.md").write_text("".join(lines))
        run(command(folder, "--now", f"{LAST_DAY - datetime.timedelta(back)}T12:00:00Z", "audit"))
    notes.rename(folder / "memory")
    return folder


def with_open_items(folder: Path, items: int) -> Path:
    make_workspace(folder, 5)
    lessons = (f"- Lesson: always oil hinge{n} before crate{n} ships\n" for n in range(items))
    (folder / f"memory/{LAST_DAY}.md").write_text("".join(lessons))
    return folder


def timings(folder: Path, engine: str) -> Iterator[tuple[str, float]]:
    day = max(note.name[:10] for note in folder.glob("memory/20*.md"))
    base = command(folder, "--engine", engine, "--now", f"{day}T23:00:00Z")
    if "AGENT_PATH" in os.environ:
        yield from beside_openclaw.timings(folder, day, engine, MESSAGE)
    for words in [["entity", "add", NAME, "--facts", "role=database"], ["index"]]:
        run([*base, *words])
    for job in ["reflect", "dream", "tidy"]:
        yield f"`--run-once {job}`, again", median_of(partial(run, [*base, "--run-once", job]), 3)
    yield "`--run-once expire --dry-run`", median_of(partial(run, [*base, "--run-once", "expire", "--dry-run"]), 3)
    for words in READING:
        yield f"`{' '.join(words).replace(MESSAGE, '…')}`", median_of(partial(run, [*base, *words]))

    def remember_and_undo() -> None:
        run([*base, "remember", "The heron sleeps on the weathervane"])
        run([*base, "undo"])

    yield "`remember`, then `undo`", median_of(remember_and_undo, 3)
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "bench", "prompt": MESSAGE})
    for hook in ["context", "capture"]:
        yield f"hook: `{hook}`", median_of(partial(run, [*base, hook], event))
    with mcp(base) as call:
        for tool, arguments in TOOLS.items():
            yield f"MCP: `{tool}`", median_of(partial(call, tool, arguments))
    with page(base) as fetch:
        search = f"search?q={quote(MESSAGE)}"
        views = {view.split("?")[0]: view for view in [*VIEWS, search, f"rollback?at={day}"]}
        for name, view in (views | {"search, as of a day": f"{search}&at={day}"}).items():
            yield f"page: {name}", median_of(partial(fetch, view))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("real", nargs="*", type=Path, help="workspaces with daily notes, which are copied first")
    parser.add_argument("--engine", default="rules", choices=["rules", "local"])
    parser.add_argument("--keep", type=Path, help="a folder in which the workspaces stay, for the next run")
    parser.add_argument(
        "--questions", nargs=2, type=Path, metavar=("LABELS", "LAID_OUT"), help="scored beside OpenClaw"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = arguments.keep or Path(temporary)
        makers = {real.name: partial(shutil.copytree, real) for real in arguments.real}
        invented = {
            "a year": partial(with_a_history, days=365),
            "ten years": partial(with_a_history, days=3650),
            "1,000 open": partial(with_open_items, items=1000),
        }
        columns = {}
        for name, make in {**makers, **invented}.items():
            if not os.path.exists(scratch / name):
                make(scratch / name)
            columns[name] = dict(timings(scratch / name, arguments.engine))
    print(f"| ms | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(f'{column[row] * 1000:,.0f}' for column in columns.values())} |")

    if arguments.questions:
        beside_openclaw.print_answers(*arguments.questions)


if __name__ == "__main__":
    main()
