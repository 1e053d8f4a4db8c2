"""Scores the masking of secrets on invented snippets. A ␣ in them only keeps secret scanners quiet."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from binary import ROOT, command

# So many characters of a secret in a row count as a leak.
PIECE = 6


def as_shown(texts: list[str], folder: Path) -> list[str]:
    """Each text as memsleep prints it. The preview of a rollback shows every line of a new file."""
    first = json.loads(subprocess.run(command(folder, "audit"), capture_output=True, check=True).stdout)
    (folder / "notes").mkdir()
    for number, text in enumerate(texts):
        (folder / f"notes/{number}.md").write_text(text + "\n")
    preview = subprocess.run(
        command(folder, "rollback", first["operations"][0]["id"]), capture_output=True, check=False
    )
    diffs = {file["path"]: "\n".join(file["diff"]) for file in json.loads(preview.stdout)["files"]}
    return [diffs[f"notes/{number}.md"] for number in range(len(texts))]


def private_part(secret: str) -> str:
    """A label may take in what is the same for everyone: the start of a webhook's address, or a key's armour."""
    if secret.startswith("https://") and "@" not in secret:
        return re.split("[/=]", secret)[-1]
    return re.sub("-----[A-Z ]+-----", "", secret).strip()


def leaks(labelled: str, shown: str, harmless: str) -> bool:
    secret = private_part(labelled)
    pieces = (secret[at : at + PIECE] for at in range(max(1, len(secret) - PIECE + 1)))
    return any(piece in shown and piece not in harmless for piece in pieces)


def masking(scratch: Path) -> Iterator[str]:
    for name in ["test", "tune"]:
        lines = (ROOT / f"eval/masking/{name}.jsonl").read_text().splitlines()
        cases = [json.loads(line.replace("␣", "")) for line in lines]
        (scratch / name).mkdir()
        hidden: list[bool] = []
        false_alarms: list[bool] = []
        for case, shown in zip(cases, as_shown([case["text"] for case in cases], scratch / name), strict=True):
            harmless = case["text"]
            for secret in case["secrets"]:
                harmless = harmless.replace(secret, "")
            hidden += [not leaks(secret, shown, harmless) for secret in case["secrets"]]
            false_alarms += [] if case["secrets"] else ["[secret]" in shown]
        wrongly = f"{sum(false_alarms)}/{len(false_alarms)} look-alikes"
        yield f"masked in {name}: {sum(hidden)}/{len(hidden)} secrets, {wrongly}"
