"""What the llm engine would send: how many true conflicts reach the model, and at what cost in tokens."""

import json
import os
import statistics
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from labelled import BINARY, lay_out


class FindsNothing(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(
            json.dumps({"choices": [{"message": {"content": '{"contradictions": [], "serves": []}'}}]}).encode()
        )

    def log_message(self, format: str, *args: object) -> None:
        """Stays quiet."""


def summary(sources: list[Path], batch_tokens: int) -> str:
    """Reflects night by night, as the daemon would."""
    server = HTTPServer(("127.0.0.1", 0), FindsNothing)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    reached, labelled, tokens = 0, 0, []
    for source in sources:
        with tempfile.TemporaryDirectory() as scratch:
            folder, config, sent = Path(scratch, "w"), Path(scratch, "config.yaml"), set()
            labels = lay_out(source, folder)
            llm = {
                "base_url": f"http://127.0.0.1:{server.server_port}",
                "batch_tokens": batch_tokens,
                "max_calls": 9999,
            }
            config.write_text(json.dumps({"timezone": "UTC", "llm": llm}))
            for day in sorted({note.name[:10] for note in folder.glob("memory/2*.md")}):
                words = [
                    BINARY,
                    "-w",
                    str(folder),
                    "-c",
                    str(config),
                    "--json",
                    "--now",
                    f"{day}T21:00:00Z",
                    "--run-once",
                    "reflect",
                ]
                done = subprocess.run(
                    words, capture_output=True, text=True, env={**os.environ, "MEMSLEEP_LOG": "trace"}, check=True
                )
                rows = (json.loads(line[line.index("{") :]) for line in done.stderr.splitlines() if " TRACE " in line)
                sent |= {(row["entry"], row["note"]) for row in rows if row["stage"] == "llm"}
                tokens.append(json.loads(done.stdout)["usage"]["tokens"])
        reached += sum(any((entry, note) in sent for note in notes) for entry, notes in labels.conflicts.items())
        labelled += len(labels.conflicts)
    server.shutdown()
    cost = f"about {statistics.median(tokens):.0f} tokens a night, {max(tokens)} at most"
    return f"{reached}/{labelled} targets reach the model; {cost}"
