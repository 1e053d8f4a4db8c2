"""What .ci/package has built, each installed into a scratch home with no Rust on the path."""

import datetime
import shutil
import subprocess
import sys
import unittest
from pathlib import Path

from gateway import OWNER, GatewayHome
from homes import RECALLED, OpenClawHome
from mock_registry import MockRegistry
from test_night import ENTRY, NOTE, reply_to

DIST = Path(__file__).resolve().parents[2] / "target/dist"
TOOLS = Path(sys.executable).parent


def built(pattern):
    [file] = DIST.glob(pattern)
    return file


class WithPackages:
    def setUp(self):
        super().setUp()
        self.assertIsNone(shutil.which("cargo", path=self.environment["PATH"]))
        registry = MockRegistry(DIST)
        self.addCleanup(registry.close)
        self.environment |= {"npm_config_registry": registry.url, "HF_ENDPOINT": registry.url}

    def note_today(self, line):
        self.write(self.memory / f"memory/{datetime.datetime.now().astimezone().date()}.md", f"- {line}\n")


class Installed(WithPackages, OpenClawHome, unittest.TestCase):
    def does_the_main_job(self, *program):
        self.write(self.memory / "MEMORY.md", "- Rent is 1200\n")
        self.note_today("Rent changed from 1200 to 1350")
        for words in [["init"], ["connect", "openclaw", "--no-model"], ["--run-once", "reflect"]]:
            self.run_program(*program, *words)
        self.assertIn("Rent is 1350", self.run_program(*program, "digest"))

    def test_the_archive(self):
        self.run_program("tar", "-xzf", built("*.tar.gz"))
        self.does_the_main_job(*self.here.glob("memsleep-*/memsleep"))

    def test_the_wheel_with_pipx(self):
        self.environment["PATH"] += f":{TOOLS}"
        self.run_program("pipx", "install", "--backend", "uv", "--pip-args=--no-index", built("*.whl"))
        self.does_the_main_job(self.home / ".local/bin/memsleep")

    def test_the_wheel_with_uvx_whose_cache_may_go(self):
        self.does_the_main_job(
            TOOLS / "uvx", "--offline", "--python", sys.executable, "--from", built("*.whl"), "memsleep"
        )
        shutil.rmtree(self.home / ".cache/uv")
        self.assertIn(RECALLED, self.say("Where is the spare key?"))

    def test_npm_without_scripts(self):
        self.run_program("npm", "install", "--global", "--prefix", "prefix", "--ignore-scripts", "memsleep")
        self.does_the_main_job(self.here / "prefix/bin/memsleep")
        self.assertIn(RECALLED, self.say("Where is the spare key?"))

    def test_npm_without_the_binary_says_what_to_do(self):
        self.run_program("npm", "install", "--prefix", "prefix", "--omit=optional", "memsleep")
        program = self.here / "prefix/node_modules/.bin/memsleep"
        done = subprocess.run([program], env=self.environment, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 1)
        self.assertIn("hint: Install again without --omit=optional", done.stderr)


class Plugin(WithPackages, GatewayHome, unittest.TestCase):
    def told(self):
        return "\n".join(message["text"] for message in self.telegram.sent)

    def test_the_install_alone_gives_nights_and_the_chat_does_the_rest(self):
        self.write(self.memory / "MEMORY.md", f"- {ENTRY}\n")
        self.note_today(NOTE)
        self.config.write_text("schedule: {reflect: '*/10 * * * * *', digest: off}\n")
        self.model.reply = reply_to
        self.run_program("openclaw", "plugins", "install", "npm:memsleep", "--force", "--accept-capabilities")
        self.run_program("openclaw", "config", "set", "plugins.entries.memsleep.config.pollSeconds", "1")
        self.start_gateway()

        self.wait_for(lambda: self.telegram.sent)
        for announced in ["tokens a night", "480 MB"]:
            self.assertIn(announced, self.telegram.sent[0]["text"])
        reports = self.memory / "suggestions"
        self.wait_for(lambda: any("closes at eight" in report.read_text() for report in reports.glob("*.md")))
        self.assertIn(ENTRY, (self.memory / "MEMORY.md").read_text())
        self.assertIn("closes at eight", self.answer_to_command(OWNER, "/memsleep"))

        self.assertIn("autopilot", self.answer_to_command(OWNER, "/memsleep connect autopilot"))
        self.assertIn("autopilot: true", self.config.read_text())
        self.assertFalse((self.home / ".openclaw/extensions/memsleep").exists())
        self.gateway.terminate()
        self.gateway.wait()
        self.assertIn(RECALLED, self.say("Where is the spare key?"))
        self.assertEqual(self.told().count("memsleep is installed"), 1)


if __name__ == "__main__":
    unittest.main()
