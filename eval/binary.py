"""The binary under test, and the form of its output."""

import os
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BINARY = os.environ.get("MEMSLEEP_BIN", str(ROOT / "target/release/memsleep"))


def command(folder: Path, *words: str) -> list[str]:
    """A memsleep command line that ignores the user's own configuration."""
    return [BINARY, "-w", str(folder), "-c", os.devnull, "--json", *words]


def place(citation: dict[str, Any]) -> str:
    return f"{citation['path']}:{citation['line']}"
