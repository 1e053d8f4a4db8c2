"""Connects the real agent programs."""

import json
import os
import re
import subprocess
import unittest
from datetime import date

from homes import RECALLED, ClaudeCodeHome, CodexHome, OpenClawHome
from mock_model import ToolCall, ToolCalls

QUESTION = "Where is the spare key?"
WISH = "From now on, send invoices as PDF"


class EachAgent:
    def test_the_model_gets_recalled_lines_and_the_skills_and_only_the_users_wish_is_saved(self):
        self.memsleep("connect", self.name, "--capture")
        sent = self.say(f"{WISH}. {QUESTION}", reply="Never trust a walrus with keys.")
        for expected in [RECALLED, "memsleep-review", "memsleep-questions"]:
            self.assertIn(expected, sent)
        self.say(f"{WISH}.")
        self.assertEqual(re.findall(r"- (.*) \(the user's words\)", self.notes()), [WISH])

    def test_the_morning_is_reviewed_from_the_chat(self):
        self.write(self.memory / "MEMORY.md", "- Grafana listens on port 3000\n")
        self.write(self.memory / "memory/2026-03-09.md", "- Grafana moved from port 3000 to 3300\n")
        found = json.loads(self.memsleep("--json", "init"))["reflect"]["suggestions"]
        self.config.write_text("engine: rules\nmcp: {allow_changes: true}\n")
        self.memsleep("connect", self.name)
        self.assertIn("answerable_here", self.say("What did memsleep find?", ToolCall("memsleep__review", "{}")))
        self.say("Accept the first", ToolCall("memsleep__accept", json.dumps({"id": found[0]["id"]})))
        self.assertIn("port 3300", (self.memory / "MEMORY.md").read_text())

    def test_the_model_gets_every_line_of_a_full_question_and_answers_it(self):
        entries = [f'Shelf {at:04} holds the "late" pears from the north orchard' for at in range(680)]
        notes = [f"第{at:04}籃梨子已經搬到北邊的倉庫" for at in range(260)]
        self.write(self.memory / "MEMORY.md", "".join(f"- {line}\n" for line in entries))
        self.write(self.memory / f"memory/{date.today()}.md", "".join(f"- {line}\n" for line in notes))
        self.config.write_text("engine: agent\nmodels: {download: false}\n")
        self.memsleep("-w", self.memory, "--run-once", "reflect")
        self.memsleep("connect", self.name)
        [question] = json.loads(self.memsleep("-w", self.memory, "--json", "questions", "--page", "1"))["questions"]
        self.assertGreater(question["tokens"], 20_000)
        pages = [{"id": question["id"], "page": at + 1} for at in range(question["pages"])]
        calls = [ToolCall("memsleep__questions", json.dumps(page)) for page in pages]
        calls.append(ToolCall("memsleep__answer", json.dumps({"id": question["id"], "reply": "{}"})))
        self.say("Answer memsleep's questions", ToolCalls(calls))

        at_the_end = json.dumps(self.model.requests[-1]["messages"], ensure_ascii=False)
        # MEMORY.md is also in the system prompt, but only the question has ids.
        self.assertEqual(len(set(re.findall(r"m\d+\W+Shelf (\d+) holds", at_the_end))), len(entries))
        self.assertEqual([line for line in notes if line not in at_the_end], [])
        self.assertIn("That was all of the quoted data", at_the_end)
        self.assertEqual(json.loads(self.memsleep("-w", self.memory, "--json", "questions"))["total"], 0)

    def test_a_broken_configuration_blocks_nothing(self):
        self.memsleep("connect", self.name, "--capture")
        self.config.write_text("engnie: [rules\n")
        self.assertNotIn(RECALLED, self.say(f"{WISH}. {QUESTION}"))

    def test_removal_leaves_the_settings_as_they_were(self):
        before = self.settings.read_bytes()
        self.memsleep("connect", self.name)
        self.memsleep("connect", self.name, "--capture")
        self.assertIn("memsleep", self.run_program(*self.command_to_list_plugins))
        self.memsleep("connect", self.name, "--remove")
        self.assertEqual(self.settings.read_bytes(), before)
        self.assertNotRegex(self.say(QUESTION), "memsleep[-_](review|context|_recall)")


class ClaudeCode(EachAgent, ClaudeCodeHome, unittest.TestCase):
    name = "claude-code"
    command_to_list_plugins = ("claude", "plugin", "list")

    def test_both_find_the_same_memory_from_a_worktree(self):
        git = ["git", "-c", "user.name=a", "-c", "user.email=a@example.com"]
        self.run_program(*git, "init")
        self.run_program(*git, "commit", "--allow-empty", "--message", "a")
        self.run_program(*git, "worktree", "add", "../other")
        self.here = self.home / "other"
        self.memsleep("connect", self.name)
        sent = self.say(QUESTION)
        self.assertIn("about the shop", sent)
        self.assertIn(RECALLED, sent)

    def test_check_names_the_first_line_that_is_not_loaded(self):
        self.write(self.memory / "MEMORY.md", "".join(f"- Line {at}: {'備' * 200}\n" for at in range(1, 151)))
        last_loaded = max(map(int, re.findall(r"\\n\W*Line (\d+):", self.say(QUESTION))))
        command = [os.environ["MEMSLEEP_BIN"], "-w", self.memory, "check"]
        faults = subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False).stdout
        self.assertIn(f"MEMORY.md:{last_loaded + 1}: past the load limit", faults)

    def test_check_counts_no_comment_or_front_matter(self):
        lines = "".join(f"<!-- Of line {at}. -->\n- Line {at}: kept\n" for at in range(1, 151))
        self.write(self.memory / "MEMORY.md", f"---\nname: index\n---\n- [Shop](shop.md)\n{lines}")
        self.assertIn("Line 150:", self.say(QUESTION))
        self.memsleep("-w", self.memory, "check")

    def assert_both_find_the_memory_at(self, place):
        place.parent.mkdir(parents=True, exist_ok=True)
        self.memory.rename(place)
        self.memsleep("connect", self.name)
        sent = self.say(QUESTION)
        self.assertIn("about the shop", sent)
        self.assertIn(RECALLED, sent)

    def test_a_project_may_move_its_memory(self):
        self.write(self.here / ".claude/settings.json", '{"autoMemoryDirectory": "~/moved"}')
        self.assert_both_find_the_memory_at(self.home / "moved")

    def test_a_variable_may_name_the_projects_folder(self):
        self.environment |= {"CLAUDE_CONFIG_DIR": str(self.home / ".claude"), "CLAUDE_CODE_PROJECT_DIR_NAME": "shop"}
        self.assert_both_find_the_memory_at(self.home / ".claude/projects/shop/memory")

    def test_a_long_path_is_cut_and_hashed(self):
        self.here = self.home / ("deep" * 30) / ("down" * 30)
        self.here.mkdir(parents=True)
        self.say(QUESTION)
        [made] = (self.home / ".claude/projects").glob("*deepdeep*")
        self.assert_both_find_the_memory_at(made / "memory")

    def test_a_conversation_keeps_a_recalled_line_and_is_not_given_it_again(self):
        self.memsleep("connect", self.name)
        self.say(QUESTION)
        self.run_program("claude", "--print", "--continue", f"Once more: {QUESTION}")
        self.assertEqual(json.dumps(self.model.requests[-1]).count(RECALLED), 1)

    def test_nothing_is_recalled_with_its_memory_turned_off(self):
        self.memsleep("connect", self.name)
        self.settings.write_text('{"autoMemoryEnabled": false}')
        sent = self.say(QUESTION)
        self.assertNotIn("about the shop", sent)
        self.assertNotIn(RECALLED, sent)


class Codex(CodexHome, unittest.TestCase):
    def test_the_model_gets_the_repositorys_memory_and_codexs_own_and_the_users_wish_is_saved(self):
        self.memsleep("connect", "codex", "--capture", "--no-model")
        sent = self.say(f"{WISH}. {QUESTION}")
        self.assertIn(RECALLED, sent)
        self.assertIn("made of brass", sent)
        self.assertIn(WISH, self.notes())
        self.assertEqual(self.run_program("git", "status", "--porcelain"), "")

    def test_no_hook_runs_before_it_is_trusted(self):
        self.memsleep("connect", "codex", "--no-model")
        self.run_program("codex", "exec", QUESTION)
        self.assertNotIn(RECALLED, json.dumps(self.model.requests))

    def test_the_model_recalls_with_a_tool(self):
        self.memsleep("connect", "codex", "--no-model")
        self.say("Look it up", ToolCall("memsleep__recall", '{"query": "spare key"}'))
        [result] = [item for item in self.model.requests[-1]["input"] if item["type"] == "function_call_output"]
        self.assertIn("walrus", json.dumps(result))

    def test_the_owner_gets_the_digest_and_the_model_hears_of_an_outdated_instruction(self):
        self.run_program("git", "mv", "src/orders.py", "src/sales.py")
        self.memsleep("init")
        self.memsleep("connect", "codex", "--no-model")
        self.assertIn("memsleep accept", self.memsleep("digest", "--dry-run"))
        sent = self.say("Where are orders kept?")
        self.assertIn("outdated: src/orders.py became src/sales.py", sent)
        self.assertNotIn("memsleep accept", sent)
        self.assertEqual(self.memsleep("digest", "--dry-run"), "")

    def test_check_names_the_line_at_which_agents_md_is_cut(self):
        self.write(self.here / "AGENTS.md", "".join(f"- Line {at}: {'備' * 100} end {at}\n" for at in range(1, 151)))
        last_whole = max(map(int, re.findall(r" end (\d+)\\n", self.say(QUESTION))))
        command = [os.environ["MEMSLEEP_BIN"], "-w", self.here, "check"]
        faults = subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False).stdout
        self.assertIn(f"AGENTS.md:{last_whole + 1}: past the load limit", faults)

    def test_a_broken_configuration_blocks_nothing(self):
        self.memsleep("connect", "codex", "--capture")
        self.config.write_text("engnie: [rules\n")
        self.assertNotIn(RECALLED, self.say(QUESTION))

    def test_removal_leaves_the_settings_as_they_were(self):
        before = self.settings.read_bytes()
        self.memsleep("connect", "codex")
        self.assertIn("memsleep", self.run_program("codex", "mcp", "list"))
        self.memsleep("connect", "codex", "--remove")
        self.assertEqual(self.settings.read_bytes(), before)
        self.assertNotIn(RECALLED, self.say(QUESTION))


class OpenClaw(EachAgent, OpenClawHome, unittest.TestCase):
    name = "openclaw"
    command_to_list_plugins = ("openclaw", "plugins", "inspect", "memsleep", "--runtime", "--json")

    def test_a_group_gets_no_memory_by_the_hook_or_by_a_tool_and_leaves_none(self):
        self.memsleep("connect", self.name, "--capture")
        search = ToolCall("memsleep__recall", '{"query": "spare key"}')
        sent = self.say(f"{WISH}. {QUESTION}", search, session="agent:main:telegram:group:-100")
        self.assertIn("Unknown tool", json.dumps(self.model.requests[-1]["messages"][1:]))
        self.assertNotIn("Miso", sent)
        self.assertNotIn("walrus", sent)
        self.assertNotIn(WISH, self.notes())

    def test_the_tools_are_its_own_under_a_narrow_profile_too(self):
        self.run_program("openclaw", "config", "set", "tools.profile", "messaging")
        self.memsleep("connect", self.name)
        self.assertNotIn('"mcp"', self.settings.read_text())
        self.say("Look it up", ToolCall("memsleep__recall", '{"query": "spare key"}'))
        self.assertIn("walrus", json.dumps(self.model.requests[-1]))

    def test_its_dreaming_is_seen_and_its_promotion_is_rolled_back(self):
        self.write(self.memory / f"memory/{date.today()}.md", "- The spare key to the shed hangs by the door\n")
        before = (self.memory / "MEMORY.md").read_text()
        self.memsleep("init")
        self.run_program("openclaw", "memory", "search", "spare key shed")
        thresholds = ["--min-score", "0", "--min-recall-count", "0", "--min-unique-queries", "0"]
        self.run_program("openclaw", "memory", "promote", "--apply", *thresholds)
        self.assertIn("MEMORY.md, by OpenClaw's dreaming", self.memsleep("audit"))
        way_back = re.search(r"`memsleep (rollback [^`]+)`", self.memsleep("doctor"))[1]
        self.memsleep(*way_back.split(), "--yes")
        self.assertEqual((self.memory / "MEMORY.md").read_text(), before)

    def test_its_own_search_finds_the_topic_pages(self):
        self.write(self.memory / "reference/boat.md", "- The dinghy is moored at pier nine\n")
        self.memsleep("connect", self.name)
        self.assertIn("pier nine", self.run_program("openclaw", "memory", "search", "dinghy moored"))

    def test_the_workspace_may_be_named_in_an_included_file(self):
        moved = self.memory.rename(self.home / "moved")
        settings = json.loads(self.settings.read_text().removeprefix("// Mine."))
        settings["agents"]["defaults"]["workspace"] = str(moved)
        self.write(self.settings.with_name("agents.json5"), json.dumps(settings["agents"]))
        self.settings.write_text(json.dumps(settings | {"agents": {"$include": "./agents.json5"}}))
        self.memsleep("connect", self.name)
        self.say("Look it up", ToolCall("memsleep__recall", '{"query": "spare key"}'))
        self.assertIn("walrus", json.dumps(self.model.requests[-1]))

    def test_one_of_several_agents_lends_its_model(self):
        work = self.write(self.home / "work/MEMORY.md", "- The porter is called Odo\n").parent
        self.write(work / f"memory/{date.today()}.md", "- The porter has retired, and Una has his job\n")
        entries = {"main": {"workspace": str(self.memory)}, "work": {"workspace": str(work)}}
        self.set_up_agent(ownership="explicit", entries=entries)
        self.config.write_text("llm: {via: openclaw}\nmodels: {download: false}\n")
        self.model.reply = '{"contradictions": [], "promotions": [], "withdrawn": [], "relations": []}'
        self.assertEqual(json.loads(self.memsleep("-w", work, "--json", "--run-once", "reflect"))["engine"], "llm")

    def test_each_agent_gets_only_its_own_memory(self):
        work = self.write(self.home / "work/memory/2026-01-05.md", "- The spare key is with the porter\n").parents[1]
        entries = {"main": {"workspace": str(self.memory)}, "work": {"workspace": str(work)}}
        self.set_up_agent(ownership="explicit", entries=entries)
        self.memsleep("connect", self.name)
        search = ToolCall("memsleep__recall", json.dumps({"query": "spare key"}))
        sent = self.say(QUESTION, search, session="agent:work:main")
        self.assertIn("with the porter", json.dumps(self.model.requests[0]))
        self.assertIn("hits", json.dumps(self.model.requests[-1]["messages"][1:]))
        self.assertNotIn("walrus", sent)


if __name__ == "__main__":
    unittest.main()
