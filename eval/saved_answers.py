"""An `llm.command` that replies from a folder. It saves a prompt that has no reply yet, and then finds nothing."""

import hashlib
import sys
from pathlib import Path

if __name__ == "__main__":
    prompt = sys.stdin.buffer.read()
    stem = Path(sys.argv[1]) / hashlib.sha256(prompt).hexdigest()[:12]
    if stem.with_suffix(".answer").exists():
        sys.stdout.buffer.write(stem.with_suffix(".answer").read_bytes())
    else:
        stem.with_suffix(".question").write_bytes(prompt)
        print("{}")
