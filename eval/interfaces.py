"""Times one request through each way in: the command line, MCP and the page."""

import json
import statistics
import subprocess
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

RUNS = 7


def seconds_of(work: Callable[[], object]) -> float:
    start = time.monotonic()
    work()
    return time.monotonic() - start


def median_of(work: Callable[[], object], runs: int = RUNS) -> float:
    """In seconds, after one run that is not counted."""
    work()
    return statistics.median(seconds_of(work) for _ in range(runs))


def run(words: list[str], given: str = "") -> str:
    """`check` and `doctor` exit with 1 when they find something."""
    done = subprocess.run(words, input=given, capture_output=True, text=True, check=False)
    if done.returncode != 0 and not {"check", "doctor"} & set(words):
        raise RuntimeError(f"{words}: {done.stdout}{done.stderr}")
    return done.stdout


@contextmanager
def mcp(words: list[str]) -> Iterator[Callable[[str, dict[str, Any]], object]]:
    """Gives a function that calls one tool of a running server."""
    with subprocess.Popen(
        [*words, "mcp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, bufsize=1
    ) as server:

        def ask(method: str, params: dict[str, Any]) -> object:
            assert server.stdin and server.stdout
            print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin)
            result = json.loads(server.stdout.readline())["result"]
            assert not result.get("isError"), result
            return result

        client = {"name": "bench", "version": "1"}
        ask("initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client})
        print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin)
        yield lambda tool, arguments: ask("tools/call", {"name": tool, "arguments": arguments})


@contextmanager
def page(words: list[str]) -> Iterator[Callable[[str], object]]:
    """Gives a function that fetches one view of a running page."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen([*words, "ui", "--port", "0", "--no-open"], stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        url = json.loads(server.stdout.readline())["url"]
        try:
            yield lambda view: opener.open(url + view).read()
        finally:
            server.terminate()
