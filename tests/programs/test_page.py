"""The page's main paths in Chromium, by mouse, keyboard and touch."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

MARKUP = '<script>document.title = "ran"</script> <img src="https://notes.example/a.png"> ![b](https://notes.example/b)'
MEMORY = f"# Memory\n\n- Grafana listens on port 3000\n- The rent is 1200\n- Pasted {MARKUP}\n"
NOTE = "- Grafana listens on port 3300\n- The rent is 1350\n- [ ] Order clay\n"
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        playwright = cls.enterClassContext(sync_playwright())
        program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])))
        cls.browser = cls.enterClassContext(playwright.chromium.launch(executable_path=program, args=QUIET))

    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.memory = self.home / "shop/MEMORY.md"
        (self.home / "shop/memory").mkdir(parents=True)
        self.memory.write_text(MEMORY)
        (self.home / "shop/memory/2026-03-09.md").write_text(NOTE)
        self.environment = {"HOME": str(self.home), "TZ": "UTC"}
        self.command = [os.environ["MEMSLEEP_BIN"], "--json", "--engine", "rules", "--now", "2026-03-09T21:00:00Z"]
        self.command += ["-w", str(self.memory.parent)]
        self.memsleep("--run-once", "reflect")

    def memsleep(self, *words):
        return json.loads(subprocess.check_output([*self.command, *words], env=self.environment))

    def open(self, *flags, **device):
        words = [*self.command, "ui", "--port", "0", "--no-open", *flags]
        server = self.enterContext(subprocess.Popen(words, env=self.environment, stdout=subprocess.PIPE))
        self.addCleanup(server.terminate)
        self.url = json.loads(server.stdout.readline())["url"]
        page = self.enterContext(self.browser.new_context(**device)).new_page()
        faults = []
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda request: request.url.startswith(self.url) or faults.append(request.url))
        self.addCleanup(self.assertEqual, faults, [])
        page.goto(self.url)
        return page

    def press(self, page, key):
        with page.expect_navigation():
            page.keyboard.press(key)

    def test_the_keyboard_alone_accepts_undoes_rewords_and_rejects(self):
        page = self.open()
        page.keyboard.press("j")
        new_value = page.locator(".item:focus ins mark").inner_text()
        self.press(page, "a")
        self.assertIn(new_value, self.memory.read_text())
        self.press(page, "u")
        self.assertEqual(self.memory.read_text(), MEMORY)

        page.keyboard.press("e")
        page.keyboard.press("Control+a")
        page.keyboard.type("Ask the landlord, a real stickler")
        self.press(page, "Enter")
        self.assertIn("- Ask the landlord, a real stickler (2026-03-09)\n", self.memory.read_text())
        self.press(page, "r")
        expect(page.get_by_text("Nothing needs you")).to_be_visible()

    def test_no_button_moves_when_its_item_gets_the_focus(self):
        page = self.open()
        reword = page.locator(".reword summary").last
        before = reword.bounding_box()["x"]
        reword.click()
        expect(page.locator(".reword textarea").last).to_be_visible()
        reword.click()
        self.assertEqual(reword.bounding_box()["x"], before)

    def test_an_item_that_was_answered_elsewhere_is_refused(self):
        page = self.open()
        for item in self.memsleep("review")["suggestions"]:
            self.memsleep("reject", item["id"])
        page.get_by_role("button", name="Accept", exact=True).first.click()
        expect(page.get_by_role("alert")).to_be_visible()
        expect(page.locator(".item")).to_have_count(0)
        self.assertEqual(self.memory.read_text(), MEMORY)

    def test_the_timeline_goes_back_after_a_preview(self):
        self.memory.write_text("- All else is gone\n")
        page = self.open()
        page.get_by_role("link", name="Timeline").click()
        page.locator('a[href^="rollback"]').first.click()
        expect(page.locator("main")).to_contain_text("The rent is 1200")
        self.assertNotIn("rent", self.memory.read_text())
        page.get_by_role("button", name="Roll back").click()
        expect(page.get_by_role("status")).to_be_visible()
        self.assertEqual(self.memory.read_text(), MEMORY)

    def test_a_note_with_markup_is_shown_as_text(self):
        page = self.open()
        page.get_by_role("link", name="Memory", exact=True).click()
        expect(page.locator("main")).to_contain_text(MARKUP)
        page.get_by_role("link", name="Search").click()
        page.locator("[name=q]").fill("pasted script title")
        self.press(page, "Enter")
        expect(page.locator("main")).to_contain_text("<script>")
        expect(page).to_have_title("Search · memsleep")

    def test_a_finger_answers_on_a_phone_in_chinese(self):
        page = self.open(locale="zh-CN", **PHONE)
        page.get_by_role("button", name="接受", exact=True).first.tap()
        expect(page.get_by_role("status")).to_be_visible()
        self.assertNotEqual(self.memory.read_text(), MEMORY)
        page.goto(f"{self.url}tasks")
        page.get_by_role("button", name="完成").tap()
        expect(page.get_by_role("status")).to_be_visible()
        self.assertEqual(self.memsleep("tasks")["tasks"], [])

    def test_every_view_of_the_example_fits_a_phone_and_the_doctor_arrives(self):
        page = self.open("--example", color_scheme="dark", **PHONE)
        for view in ["inbox", "memory", "timeline", "search?q=port", "people", "entity?q=Ines", "tasks", "health"]:
            self.assertEqual(page.goto(self.url + view).status, 200, view)
            self.assertEqual(page.evaluate("document.documentElement.scrollWidth"), 360, view)
        expect(page.locator("#loaded")).to_be_visible()
