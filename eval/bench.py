"""Prints every figure in docs/benchmarks.md that needs no real workspace."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

import locomo
import masking
import speed
from binary import ROOT


def main() -> None:
    parts = [
        masking.masking,
        speed.reflection,
        speed.tidying,
        speed.growth,
        speed.ten_years,
        speed.fused,
        speed.repository,
        speed.history,
        speed.daemon,
        speed.twenty_workspaces,
    ]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--locomo", type=Path, help="the path of locomo10.json, which is not ours to ship")
    parser.add_argument("--only", nargs="*", choices=[part.__name__ for part in parts], help="run just these parts")
    arguments = parser.parse_args()
    if "MEMSLEEP_BIN" not in os.environ:
        subprocess.run(["cargo", "build", "-q", "--release"], cwd=ROOT, check=True)
    for part in parts:
        with tempfile.TemporaryDirectory() as scratch:
            for line in part(Path(scratch)) if arguments.only is None or part.__name__ in arguments.only else []:
                print(line, flush=True)
    for engine in ["rules", "local"] if arguments.locomo else []:
        print(f"LoCoMo recall@10, {engine}: {locomo.recall_at_10(arguments.locomo, engine):.3f}", flush=True)


if __name__ == "__main__":
    main()
