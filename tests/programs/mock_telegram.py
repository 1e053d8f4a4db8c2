"""The part of Telegram's Bot API that OpenClaw uses, on loopback."""

import itertools
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

BOT = {"id": 1, "is_bot": True, "first_name": "Claw", "username": "claw_bot"}


def chat(number):
    """A group has a negative number."""
    return {"id": number, "type": "private" if number > 0 else "supergroup", "title": "Room"}


def person(number):
    return {"id": number, "is_bot": False, "first_name": f"P{number}"}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        result = self.server.call(self.path.rsplit("/", 1)[1], json.loads(body or "{}"))
        text = json.dumps({"ok": True, "result": result}).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST

    def log_message(self, *_):
        pass


class MockTelegram(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.numbers = itertools.count(100)
        self.updates = []
        self.sent = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def call(self, method, given):
        if method == "getUpdates":
            time.sleep(0.2)
            return [update for update in self.updates if update["update_id"] >= given.get("offset", 0)]
        if method == "sendMessage":
            self.sent.append(given)
            return self.message(int(given["chat_id"]), BOT, given["text"])
        return {"getMe": BOT, "getWebhookInfo": {"url": ""}}.get(method, True)

    def message(self, where, sender, text):
        numbered = {"message_id": next(self.numbers), "date": int(time.time())}
        return {**numbered, "chat": chat(where), "from": sender, "text": text}

    def type_command(self, sender, text, where=None):
        command = {"type": "bot_command", "offset": 0, "length": len(text.split()[0])}
        message = {**self.message(where or sender, person(sender), text), "entities": [command]}
        self.updates.append({"update_id": next(self.numbers), "message": message})

    def press(self, sender, button):
        query = {"id": str(next(self.numbers)), "from": person(sender), "chat_instance": "c"}
        query |= {"data": button["callback_data"], "message": self.message(sender, BOT, "The digest")}
        self.updates.append({"update_id": next(self.numbers), "callback_query": query})

    def handle_error(self, *_):
        """A gateway that stops resets its connection."""

    def close(self):
        self.shutdown()
        self.server_close()
