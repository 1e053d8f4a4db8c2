"""Times memsleep's embedder and ONNX Runtime on the same year of notes. It needs onnxruntime and tokenizers 0.x."""

import argparse
import importlib
import sqlite3
import tempfile
import time
from pathlib import Path
from typing import Any

from binary import command
from speed import make_workspace, measure

BATCH = 32
# They are not installed for the other scripts, nor for the type checker.
numpy, onnxruntime, tokenizers = map(importlib.import_module, ["numpy", "onnxruntime", "tokenizers"])


def embedded_lines(folder: Path) -> dict[str, Any]:
    """What memsleep embedded, the shortest first, each text with its vector. The invented lines have no headings."""
    sql = "SELECT coalesce(plain, text), value FROM lines JOIN vectors ON key = meaning ORDER BY length(text)"
    rows = sqlite3.connect(folder / ".memsleep/index.db").execute(sql)
    return {text: numpy.frombuffer(value, "int8").astype("float32") for text, value in rows}


def embed(model: Path, tokenizer_file: Path, texts: list[str]) -> Any:
    session = onnxruntime.InferenceSession(model)
    tokenizer = tokenizers.Tokenizer.from_file(str(tokenizer_file))
    encoded = sorted(enumerate(map(tokenizer.encode, texts)), key=lambda item: len(item[1].ids))
    vectors = numpy.zeros((len(texts), 384), "float32")
    for start in range(0, len(encoded), BATCH):
        positions, batch = zip(*encoded[start : start + BATCH], strict=True)
        for text in batch:
            text.pad(len(batch[-1].ids), pad_id=1)
        ids = numpy.array([text.ids for text in batch])
        mask = numpy.array([text.attention_mask for text in batch])
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        vectors[list(positions)] = (states * mask[:, :, None]).sum(axis=1)
    return vectors


def of_length_one(vectors: Any) -> Any:
    return vectors / numpy.linalg.norm(vectors, axis=1, keepdims=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokenizer", type=Path, help="the embedder's tokenizer.json")
    parser.add_argument("models", type=Path, nargs="+", help="the embedder as ONNX, in floats or in 8 bits")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = make_workspace(Path(scratch), 365)
        print(f"memsleep: {measure(command(folder, 'index'))[0]:.0f} s", flush=True)
        lines = embedded_lines(folder)
    ours = of_length_one(numpy.array(list(lines.values())))
    for model in arguments.models:
        start = time.monotonic()
        theirs = of_length_one(embed(model, arguments.tokenizer, list(lines)))
        cosines = (ours * theirs).sum(axis=1)
        likeness = f"cosine to ours {cosines.mean():.4f} on average, {cosines.min():.4f} at least"
        print(f"{model.name}: {time.monotonic() - start:.0f} s, {likeness}", flush=True)


if __name__ == "__main__":
    main()
