"""The README's three commands and a few nights, in the real agent programs."""

import json
import os
import re
import shutil
import unittest
import uuid
from pathlib import Path

from gateway import GUEST, OWNER, ROOM, GatewayHome
from homes import ClaudeCodeHome
from mock_model import ToolCall, ToolCalls

ENTRY = "The shop closes at six on weekdays"
NOTE = "We stay open until eight now"


def reply_to(request):
    """What a model that finds the one stale entry says to a question of memsleep's."""
    prompt = json.dumps(request["messages"], ensure_ascii=False)
    entry, note = (re.search(rf'([mn]\d+)\\": \\"(?:\([^)]*\) )?{words}', prompt) for words in (ENTRY, NOTE))
    if not entry or not note:
        return "{}"
    return json.dumps({"contradictions": [{"memory": entry[1], "notes": [note[1]], "old": "six", "new": "eight"}]})


class Nights:
    def start(self):
        self.write(self.memory / "memory/2026-03-01.md", f"- {NOTE}\n")
        self.program = Path(shutil.copy(os.environ["MEMSLEEP_BIN"], self.home))
        self.memsleep("--now", "2026-03-01T12:00:00Z", "init")
        self.assertIn("tokens a night", self.memsleep("connect", self.name, "--autopilot"))
        # No service manager runs here, so each night is started by hand.
        self.memsleep("service", "install")
        # From here on, the plugin's memsleep has the test's clock.
        real = self.program.rename(self.home / "real")
        self.program.write_text(f'#!/bin/sh\nexec "{real}" --now "$(cat "$HOME/clock")" "$@"\n')
        self.program.chmod(0o700)
        self.set_clock(1, 12)

    def memsleep(self, *words):
        return self.run_program(self.program, *words)

    def set_clock(self, day, hour):
        self.write(self.home / "clock.new", f"2026-03-{day:02}T{hour:02}:00:00Z").rename(self.home / "clock")

    def night(self, day):
        self.set_clock(day, 21)
        self.memsleep("--run-once", "reflect")

    def waiting(self):
        return json.loads(self.memsleep("--json", "questions"))["total"]

    def entries(self):
        return (self.memory / "MEMORY.md").read_text()


class OpenClaw(Nights, GatewayHome, unittest.TestCase):
    name = "openclaw"

    def setUp(self):
        super().setUp()
        # The agent writes the file, so OpenClaw keeps its hash.
        content = json.dumps({"path": "MEMORY.md", "content": f"- The cat is called Miso\n- {ENTRY}\n"})
        (self.memory / "MEMORY.md").unlink()
        self.say("Note that", ToolCall("write", content))

    def start(self):
        super().start()
        self.run_program("openclaw", "config", "set", "plugins.entries.memsleep.config.pollSeconds", "1")
        self.model.requests.clear()
        self.start_gateway()

    def test_three_nights_correct_memory_and_the_chat_takes_it_back(self):
        self.start()
        self.model.reply = reply_to
        for day in (1, 2):
            self.assertIn(ENTRY, self.entries())
            self.night(day)
            self.wait_for(lambda: self.waiting() == 0)
        self.night(3)
        self.wait_for(lambda: "closes at eight" in self.entries())
        self.assertEqual([request.get("tools", []) for request in self.model.requests], [[], []])

        self.wait_for(lambda: self.telegram.sent)
        [digest] = self.telegram.sent
        self.assertEqual(int(digest["chat_id"]), OWNER)
        self.assertIn("closes at eight", digest["text"])
        [[undo]] = digest["reply_markup"]["inline_keyboard"]
        self.assertNotIn("eight", self.answer_to_command(GUEST, "/memsleep changes"))
        self.assertIn("only in a private", self.answer_to_command(OWNER, "/memsleep changes", ROOM))
        self.answer_to(lambda: self.telegram.press(GUEST, undo))
        self.assertIn("closes at eight", self.answer_to_command(OWNER, "/memsleep changes"))
        self.assertIn("Took", self.answer_to(lambda: self.telegram.press(OWNER, undo))["text"])
        self.assertIn(ENTRY, self.entries())
        self.assertEqual(len(self.telegram.sent), 6)
        self.assertEqual(len(self.model.requests), 2)

        self.gateway.terminate()
        self.gateway.wait()
        self.say("Note that", ToolCall("write", json.dumps({"path": "MEMORY.md", "content": self.entries() + "- a\n"})))
        self.assertIn("Miso", self.say("Hello", session=f"agent:main:{uuid.uuid4()}"))

    def test_a_model_that_has_run_out_changes_nothing_and_is_told_of_once(self):
        self.start()
        self.model.behaviour = "usage limit"
        self.night(1)
        self.wait_for(lambda: "no usable answer" in self.memsleep("digest", "--dry-run"))
        self.assertIn("no usable answer", self.answer_to(lambda: self.set_clock(2, 9))["text"])
        self.night(2)
        self.set_clock(3, 9)
        self.assertIn("no usable answer", self.answer_to_command(OWNER, "/memsleep"))
        self.assertEqual(self.memsleep("digest"), "")
        self.assertEqual(len(self.telegram.sent), 2)
        self.assertIn(ENTRY, self.entries())


class ClaudeCode(Nights, ClaudeCodeHome, unittest.TestCase):
    name = "claude-code"

    def has_the_questions_answered(self):
        ids = [question["id"] for question in json.loads(self.memsleep("--json", "questions"))["questions"]]
        given = [{"description": "Answer", "prompt": id, "subagent_type": "memsleep:reader"} for id in ids]
        calls = ToolCalls([ToolCall("Agent", json.dumps(call)) for call in given])
        self.model.requests.clear()
        self.model.reply = lambda request: calls if request.get("tools") else reply_to(request)
        self.run_program("claude", "--print", "/memsleep:answer")
        self.assertEqual(self.waiting(), 0)
        for request in self.model.requests:
            self.assertEqual("quoted data" in json.dumps(request), not request.get("tools"))

    def test_three_nights_correct_memory_and_a_command_takes_it_back(self):
        self.write(self.memory / "MEMORY.md", f"- [Shop](shop.md) — about the shop\n- {ENTRY}\n")
        self.start()
        for day in (1, 2):
            self.night(day)
            self.has_the_questions_answered()
        self.night(3)

        self.model.requests.clear()
        self.model.reply = "Done."
        shown = self.run_program("claude", "--print", "--verbose", "--output-format", "stream-json", "Hello")
        undo = re.search(r"/memsleep:undo [0-9a-f]{8}", shown)[0]
        sent = json.dumps(self.model.requests)
        self.assertIn("closes at eight", sent)
        self.assertNotIn("Changes to memory", sent)

        self.say("Take it back", ToolCall("Skill", '{"skill": "memsleep:undo"}'))
        self.assertIn("closes at eight", self.entries())
        self.model.requests.clear()
        self.assertIn("Took", self.run_program("claude", "--print", undo))
        self.assertIn(ENTRY, self.entries())
        self.assertEqual(self.model.requests, [])


if __name__ == "__main__":
    unittest.main()
