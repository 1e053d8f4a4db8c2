"""Time, memory and disk, on workspaces of invented lines. Linux only, as it reads /proc."""

import datetime
import json
import os
import random
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from binary import command
from interfaces import mcp, median_of

LAST_DAY = datetime.date(2026, 3, 9)
NOW = ("--now", f"{LAST_DAY}T21:00:00Z")
RULES = ("--engine", "rules", *NOW)
QUERY = "heron weathervane"
THINGS = "backup,invoice,dashboard,kiln,newsletter,router,Postgres,rota,deploy script,supplier,備份,報價單,看板,伺服器"
FACTS = [
    "The {a} for {name} listens on port {n}",
    "{name} checks the {a} before the {b} runs, on day {n}",
    "{name} wants the {a} and the {b} kept for {n} days",
    "{a}由 {name} 負責，和{b}一起保留 {n} 天",
]
EVENTS = [
    "Restarted the {a} for {name} after {n} errors in the {b}",
    "Moved the {a} for {name} from port {n} to 8443",
    "{name} asked why the {a} was slow, and the {b} had {n} rows waiting",
    "Sent {name} the {a}, version {n}, and looked at the {b}",
    "[ ] Ask {name} about {a} {n}",
    "今天替 {name} 修好了{a}，{b}還有 {n} 筆沒處理",
]


def invented_lines(forms: list[str]) -> Iterator[str]:
    """Seeded bullets of some forms, each with a name and a number that make it unlike the others."""
    chance = random.Random(1)
    while True:
        a, b = chance.sample(THINGS.split(","), 2)
        name = "".join(chance.choice("bdklmnprstv") + chance.choice("aeiou") for _ in range(2)).title()
        yield f"- {chance.choice(forms).format(a=a, b=b, name=name, n=chance.randrange(10_000))}\n"


def make_workspace(folder: Path, days: int, lines_a_day: int = 50, entries: int = 150) -> Path:
    (folder / "memory").mkdir(parents=True)
    facts, notes = invented_lines(FACTS), invented_lines(EVENTS)
    (folder / "MEMORY.md").write_text(f"- The {QUERY} squeaks\n" + "".join(next(facts) for _ in range(entries - 1)))
    for back in range(days):
        day = LAST_DAY - datetime.timedelta(back)
        (folder / f"memory/{day}.md").write_text(f"# {day}\n\n" + "".join(next(notes) for _ in range(lines_a_day)))
    return folder


def measure(words: list[str], exits: tuple[int, ...] = (0,)) -> tuple[float, float]:
    """The seconds and the peak MiB of one command, which must end with one of `exits`."""
    start = time.monotonic()
    done = subprocess.run(["time", "-f", "%M", *words], capture_output=True, check=False)
    if done.returncode not in exits:
        done.check_returncode()
    return time.monotonic() - start, int(done.stderr.split()[-1]) / 1024


def median_seconds(words: list[str], runs: int = 9, exits: tuple[int, ...] = (0,)) -> float:
    return statistics.median(measure(words, exits)[0] for _ in range(runs))


def ten_years(scratch: Path) -> Iterator[str]:
    small, big = make_workspace(scratch / "one", 365), make_workspace(scratch / "ten", 3650)
    grep = median_seconds(["grep", "-rF", QUERY, str(big)])
    (one, _), (ten, peak) = measure(command(small, *RULES, "index")), measure(command(big, *RULES, "index"))
    yield f"index of ten years: {ten:.1f} s, {ten / grep:.0f} times grep, {peak:.0f} MiB, {ten / one:.1f} times one"
    cold = median_seconds(command(big, *RULES, "recall", QUERY))
    yield f"cold recall by words: {cold * 1000:.0f} ms, {cold / grep:.2f} times grep"
    measure(command(big, *RULES, "entity", "add", "Postgres", "--facts", "role=database"))
    commands = [["tasks"], ["stats"], ["tags"], ["graph"], ["edges", "Postgres"], ["entity", "get", "Postgres"]]
    yield ", ".join(f"{words[0]} {median_seconds(command(big, *RULES, *words), 3):.2f} s" for words in commands)


def fused(scratch: Path) -> Iterator[str]:
    folder = make_workspace(scratch / "fused", 365)
    seconds, peak = measure(command(folder, "index"))
    yield f"embedding one year: {seconds:.0f} s, {peak:.0f} MiB"
    yield ", ".join(
        f"cold fused {name} {median_seconds(command(folder, name, QUERY), 5):.2f} s" for name in ["recall", "context"]
    )
    with mcp(command(folder)) as call:
        warm = median_of(lambda: call("recall", {"query": "when does backup 7 run"}), 21)
    yield f"warm fused recall over MCP: {warm * 1000:.0f} ms"


def reflection(scratch: Path) -> Iterator[str]:
    usual = make_workspace(scratch / "usual", 5)
    for name, folder in [
        ("five days of notes", usual),
        ("450 lines against 2,500", make_workspace(scratch / "busy", 1, 450, 2500)),
        ("4,500 lines against 2,500", make_workspace(scratch / "busier", 5, 900, 2500)),
    ]:
        seconds, peak = measure(command(folder, *NOW, "--run-once", "reflect"))
        yield f"reflect on {name}: {seconds:.1f} s, {peak:.0f} MiB"


def tidying(scratch: Path) -> Iterator[str]:
    long = make_workspace(scratch / "long", 30, entries=2500)
    seconds, peak = measure(command(long, *NOW, "--run-once", "tidy"))
    yield f"tidy on 2,500 entries: {seconds:.1f} s, {peak:.0f} MiB"
    usual = make_workspace(scratch / "usual", 30)
    yield f"check on 150 entries: {median_seconds(command(usual, *NOW, 'check'), exits=(0, 1)):.2f} s"


def growth(scratch: Path) -> Iterator[str]:
    """How much longer a job takes with ten times as much of one thing."""

    def reflect(folder: Path, *more: str) -> float:
        return measure(command(folder, *RULES, "--run-once", "reflect", *more))[0]

    def notes(times: int) -> float:
        return reflect(make_workspace(scratch / f"notes-{times}", 30 * times), "--since", "2020-01-01")

    def entries(times: int) -> float:
        return reflect(make_workspace(scratch / f"entries-{times}", 2, entries=250 * times))

    def open_suggestions(times: int) -> float:
        folder = make_workspace(scratch / f"open-{times}", 0)
        lessons = (f"- Lesson: always oil hinge{n} before crate{n} ships\n" for n in range(200 * times))
        (folder / f"memory/{LAST_DAY}.md").write_text("".join(lessons))
        return reflect(folder) + measure(command(folder, *RULES, "review"))[0]

    def nights(times: int) -> float:
        folder = make_workspace(scratch / f"nights-{times}", 30 * times, 20)
        days = (LAST_DAY - datetime.timedelta(back) for back in reversed(range(30 * times)))
        runs = (
            command(folder, "--engine", "rules", "--now", f"{day}T21:00:00Z", "--run-once", "reflect") for day in days
        )
        return sum(measure(run)[0] for run in runs)

    for work in [notes, entries, open_suggestions, nights]:
        once, tenfold = work(1), work(10)
        yield f"ten times the {work.__name__.replace('_', ' ')}: {once:.1f} s, then {tenfold:.1f} s"


def history(scratch: Path) -> Iterator[str]:
    folder, lines = make_workspace(scratch / "history", 0), invented_lines(EVENTS)
    note, store = folder / f"memory/{LAST_DAY}.md", folder / ".memsleep/state.db"
    note.write_text("".join(next(lines) for _ in range(3000)).encode()[:100_000].decode(errors="ignore") + "\n")
    measure(command(folder, "audit"))
    before = store.stat().st_size
    for _ in range(500):
        with note.open("a") as file:
            file.write(next(lines))
        measure(command(folder, "audit"))
    yield f"500 recorded appends to a 100 KB note: {(store.stat().st_size - before) / 1e6:.2f} MB"


def resident(pid: int) -> str:
    """The rest is pages of the program's file, which its children share and the system can drop."""
    status = Path(f"/proc/{pid}/status").read_text()
    whole, own = (int(status.split(field)[1].split()[0]) / 1024 for field in ["VmRSS:", "RssAnon:"])
    return f"{whole:.1f} MiB ({own:.1f} of its own)"


def twenty_workspaces(scratch: Path) -> Iterator[str]:
    folders = [make_workspace(scratch / f"w{number}", 30) for number in range(20)]
    config = scratch / "twenty.yaml"
    config.write_text(json.dumps({"workspaces": list(map(str, folders)), "schedule": {"reflect": "* * * * *"}}))
    words = [command(scratch)[0], "--config", str(config), "--engine", "rules"]
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as process:
        while not all(list(folder.glob("suggestions/*-reflect.md")) for folder in folders):
            time.sleep(0.5)
        for event in range(10_000):
            (folders[event % 20] / "memory/topic.md").write_text(f"- event {event}\n")
        time.sleep(5)
        yield f"daemon of 20 workspaces, after a job in each and 10,000 file events: {resident(process.pid)}"
        process.terminate()


def daemon(scratch: Path) -> Iterator[str]:
    folder, config = make_workspace(scratch / "daemon", 3), scratch / "daemon.yaml"
    config.write_text("schedule:\n  reflect: '*/5 * * * * *'\n")
    words = [str(config) if word == os.devnull else word for word in command(folder)]
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as process:
        while not list(folder.glob("suggestions/*-reflect.md")):
            time.sleep(0.5)
        after_job = resident(process.pid)
        for event in range(10_000):
            (folder / f"memory/topic-{event % 20}.md").write_text(f"- event {event}\n")
        time.sleep(5)
        yield f"daemon: {after_job} after a job, {resident(process.pid)} after 10,000 file events"
        process.terminate()


def make_repository(folder: Path, files: int = 5000, commits: int = 10_000) -> Path:
    """Each commit after the first renames a function in two files. AGENTS.md is written early, and again midway."""
    chance = random.Random(1)
    functions = [[f"step_{file}_{at}" for at in range(40)] for file in range(files)]

    def path_of(file: int) -> str:
        return f"src/area{file % 20}/part{file % 250}/module{file}.py"

    def source_of(file: int) -> str:
        return "".join(
            f"def {name}(rows):\n    return [row for row in rows if row.{name}]\n\n" for name in functions[file]
        )

    def rules(count: int) -> str:
        named = (
            f"- `{path_of(file)}` has `{functions[file][0]}`, unlike `other_lib_{file}`\n" for file in range(count)
        )
        return "# Rules\n" + "".join(named)

    stream = []
    for commit in range(commits):
        changed = chance.sample(range(files), 2) if commit else list(range(files))
        for file in changed if commit else []:
            functions[file][chance.randrange(40)] = f"step_{file}_of_{commit}"
        texts = {path_of(file): source_of(file) for file in changed}
        texts |= {"AGENTS.md": rules(150 if commit < commits // 2 else 300)} if commit % (commits // 2) == 1 else {}
        stream.append(
            f"commit refs/heads/main\ncommitter a <a@example.com> {1_700_000_000 + commit} +0000\ndata 4\nwork\n"
        )
        stream += [f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in texts.items()]
    subprocess.run(["git", "init", "-q", "-b", "main", str(folder)], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input="".join(stream), text=True, check=True)
    for words in [["repack", "-adfq"], ["reset", "-q", "--hard"]]:
        subprocess.run(["git", *words], cwd=folder, check=True)
    return folder


def repository(scratch: Path) -> Iterator[str]:
    folder = make_repository(scratch / "repository")
    yield f"check of 5,000 files and 10,000 commits: {median_seconds(command(folder, 'check'), 5, (1,)):.2f} s"
    seconds, peak = measure(command(folder, "--engine", "agent", "--run-once", "drift"))
    yield f"drift's questions on 300 lines there: {seconds:.1f} s, {peak:.0f} MiB"
    yield f"the hook there: {median_seconds(command(folder, '--engine', 'rules', 'context', QUERY)) * 1000:.0f} ms"
