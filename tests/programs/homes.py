"""The real agent programs, each with a scratch home, an empty environment and a mock model.

MEMSLEEP_BIN names the binary, and AGENT_PATH has the folders with `node` and with the programs of package.json.
"""

import json
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

from mock_model import MockModel

# It is in an old note or a topic file, which neither program loads by itself.
RECALLED = "The spare key hangs behind the walrus painting"


class AgentHome:
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name).resolve() / "o'neil 家"
        self.here = self.home / "my.shop"
        self.here.mkdir(parents=True)
        self.model = MockModel("success", "Done.")
        self.addCleanup(self.model.close)
        self.environment = {"HOME": str(self.home), "PATH": os.environ["AGENT_PATH"] + ":/usr/bin:/bin"}
        self.environment |= {"HTTP_PROXY": self.model.url, "HTTPS_PROXY": self.model.url, "NO_PROXY": "127.0.0.1"}
        self.config = self.write(self.home / ".config/memsleep/config.yaml", "engine: rules\n")
        self.set_up_agent()

    def write(self, path, text):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def run_program(self, *command):
        options = {"env": self.environment, "cwd": self.here, "stdin": subprocess.DEVNULL, "timeout": 300}
        done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def memsleep(self, *words):
        return self.run_program(os.environ["MEMSLEEP_BIN"], *words)

    def say(self, message, reply="Done.", **where):
        """Has one turn, and returns all that the model was sent in it."""
        self.model.requests.clear()
        self.model.reply = reply
        self.run_program(*self.command_to_say(message, **where))
        sent = json.dumps(self.model.requests, ensure_ascii=False)
        self.assertIn(message, sent)
        return sent

    def wait_for(self, is_so):
        # The limit only ends a test that would hang.
        deadline = time.monotonic() + 180
        while not is_so():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.3)

    def notes(self):
        return "".join(note.read_text() for note in self.memory.glob("memory/*.md"))


class ClaudeCodeHome(AgentHome):
    def set_up_agent(self):
        self.environment |= {"ANTHROPIC_BASE_URL": self.model.url, "ANTHROPIC_API_KEY": "dummy"}
        self.environment |= {"CLAUDE_CODE_MAX_RETRIES": "0", "ENABLE_TOOL_SEARCH": "false"}
        allowed = {"permissions": {"allow": ["mcp__plugin_memsleep_memsleep"]}}
        self.settings = self.write(self.home / ".claude/settings.json", json.dumps(allowed))
        self.memory = self.home / ".claude/projects" / re.sub("[^A-Za-z0-9]", "-", str(self.here)) / "memory"
        self.write(self.memory / "MEMORY.md", "- [Shop](shop.md) — about the shop\n")
        self.write(self.memory / "shop.md", f"---\nname: shop\ntype: project\n---\n{RECALLED}\n")

    def command_to_say(self, message):
        return ["claude", "--print", message]


class CodexHome(AgentHome):
    """A repository with committed memory. Codex's own memories hold one more line."""

    def set_up_agent(self):
        provider = f'{{name = "mock", base_url = "{self.model.url}/v1", request_max_retries = 0}}'
        settings = f'# Mine.\nmodel_provider = "mock"\nmodel_providers.mock = {provider}\n'
        self.settings = self.write(self.home / ".codex/config.toml", settings)
        self.write(self.home / ".codex/memories/MEMORY.md", "- The spare key is made of brass\n")
        self.write(self.here / "AGENTS.md", "- Orders are kept by `src/orders.py`\n")
        self.write(self.here / "src/orders.py", "ORDERS = []\n")
        self.write(self.here / "memory/shop.md", f"{RECALLED}\n")
        self.memory = self.here / ".memsleep"
        for words in [["init"], ["add", "--all"], ["commit", "--message", "a"]]:
            self.run_program("git", "-c", "user.name=a", "-c", "user.email=a@example.com", *words)

    def command_to_say(self, message):
        # The flag stands for the owner, who trusts the hooks in /hooks.
        return ["codex", "exec", "--dangerously-bypass-hook-trust", message]


class OpenClawHome(AgentHome):
    def set_up_agent(self, **more):
        provider = {"baseUrl": f"{self.model.url}/v1", "api": "openai-completions", "apiKey": "dummy"}
        # Under 100,000 tokens, OpenClaw cuts the results of tools shortest.
        model = {"id": "m", "name": "m", "contextWindow": 96_000}
        settings = {
            "agents": {"defaults": {"model": {"primary": "mock/m"}, "skipBootstrap": True}, **more},
            "models": {"providers": {"mock": {**provider, "models": [model]}}},
        }
        self.settings = self.write(self.home / ".openclaw/openclaw.json", f"// Mine.\n{json.dumps(settings)}\n")
        self.memory = self.home / ".openclaw/workspace"
        self.write(self.memory / "MEMORY.md", "- The cat is called Miso\n")
        self.write(self.memory / "memory/2026-01-05.md", f"- {RECALLED}\n")

    def command_to_say(self, message, session="agent:main:main"):
        return ["openclaw", "agent", "--local", "--session-key", session, "--message", message]
