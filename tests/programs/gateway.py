"""OpenClaw with its gateway running, and a mock Telegram in which its owner and a guest write."""

import json
import socket
import subprocess

from homes import OpenClawHome
from mock_telegram import MockTelegram

OWNER, GUEST, ROOM = 4242, 5151, -1001


class GatewayHome(OpenClawHome):
    def setUp(self):
        super().setUp()
        self.telegram = MockTelegram()
        self.addCleanup(self.telegram.close)
        with socket.create_server(("127.0.0.1", 0)) as free:
            gateway = {"mode": "local", "bind": "loopback", "port": free.getsockname()[1]}
        gateway["auth"] = {"mode": "token", "token": "dummy"}
        people = [str(OWNER), str(GUEST)]
        channel = {"botToken": "1:dummy", "apiRoot": self.telegram.url, "dmPolicy": "allowlist", "allowFrom": people}
        channel["groups"] = {"*": {"requireMention": False}}
        settings = json.loads(self.settings.read_text().removeprefix("// Mine."))
        settings |= {"gateway": gateway, "channels": {"telegram": channel}}
        settings |= {"commands": {"ownerAllowFrom": [f"telegram:{OWNER}"]}}
        self.settings.write_text(json.dumps(settings))
        self.environment["OPENCLAW_DISABLE_BONJOUR"] = "1"

    def start_gateway(self):
        log = (self.home / "gateway.log").open("w")
        self.addCleanup(log.close)
        streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
        self.gateway = subprocess.Popen(["openclaw", "gateway", "run"], env=self.environment, cwd=self.here, **streams)
        self.addCleanup(self.gateway.wait)
        self.addCleanup(self.gateway.terminate)

    def wait_for(self, is_so):
        try:
            super().wait_for(is_so)
        except AssertionError:
            self.fail((self.home / "gateway.log").read_text()[-4000:])

    def answer_to(self, act):
        count = len(self.telegram.sent)
        act()
        self.wait_for(lambda: len(self.telegram.sent) > count)
        return self.telegram.sent[count]

    def answer_to_command(self, sender, text, where=None):
        return self.answer_to(lambda: self.telegram.type_command(sender, text, where))["text"]
