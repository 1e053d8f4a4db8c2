"""Lays out the public workspaces of a list at their pinned commits. They are other people's notes: commit none."""

import argparse
import csv
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

TOP_FILES = {"memory", "user", "agents", "tools", "soul", "identity", "claude"}
FOLDERS = {"memory", "reference", "notes", "archive"}
DAILY_NOTE = re.compile(r"memory/(?:.+/)?(?P<day>\d{4}-\d\d-\d\d)[^/]*")


@dataclass
class Workspace:
    """One row of a workspaces.tsv."""

    name: str
    repo: str
    commit: str
    # Where this is not "-", all but the daily notes come from it, as when an agent stops tending its memory.
    memory_commit: str
    since: str
    today: str
    folder: str


def listed(folder: Path) -> list[Workspace]:
    with (folder / "workspaces.tsv").open() as rows:
        return [Workspace(**row) for row in csv.DictReader(rows, delimiter="\t")]


def git(clone: Path, *words: str) -> bytes:
    return subprocess.run(["git", "-C", str(clone), *words], capture_output=True, check=True).stdout


def memory_files(clone: Path, commit: str) -> list[str]:
    paths = git(clone, "ls-tree", "-rz", "--name-only", commit).decode(errors="replace").split("\0")
    return [path for path in paths if is_memory(path.lower())]


def is_memory(path: str) -> bool:
    top, _, below = path.partition("/")
    return path.endswith(".md") and (top in FOLDERS if below else top.removesuffix(".md") in TOP_FILES)


def lay_out(workspace: Workspace, clone: Path, root: Path) -> None:
    is_aged = workspace.memory_commit != "-"
    pages_commit = workspace.memory_commit if is_aged else workspace.commit
    sources = {path: pages_commit for path in memory_files(clone, pages_commit) if not DAILY_NOTE.fullmatch(path)}
    for path in memory_files(clone, workspace.commit):
        note = DAILY_NOTE.fullmatch(path)
        if note and (not is_aged or note["day"] >= workspace.since):
            sources[path] = workspace.commit
    for path, commit in sources.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(git(clone, "show", f"{commit}:{path}"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("list", type=Path, help="a folder with workspaces.tsv, such as eval/real/test")
    parser.add_argument("destination", type=Path, help="a folder outside the repository")
    parser.add_argument("--host", default="https://github.com", help="where the repositories are cloned from")
    arguments = parser.parse_args()
    for workspace in listed(arguments.list):
        clone = arguments.destination / "clones" / workspace.name
        if not clone.exists():
            address = f"{arguments.host}/{workspace.repo}"
            subprocess.run(["git", "clone", "-q", "--bare", "--filter=blob:none", address, str(clone)], check=True)
        lay_out(workspace, clone, arguments.destination / workspace.name)


if __name__ == "__main__":
    main()
