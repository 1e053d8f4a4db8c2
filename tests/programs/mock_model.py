"""A model on loopback that speaks the three streaming protocols of the agent programs."""

import json
import re
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class ToolCall:
    """A reply that calls the tool whose name ends so, and says "Done." once it has the result."""

    name: str
    arguments: str

    def as_offered_in(self, request):
        """The tool's name and arguments, or None. OpenClaw offers MCP tools through one of its own."""
        return None if count_results(request["messages"][-2:]) else self.among_the_tools_of(request)

    def among_the_tools_of(self, request):
        names = [tool.get("function", tool)["name"] for tool in request.get("tools", [])]
        if "tool_call" in names:
            return "tool_call", json.dumps({"id": self.name, "args": json.loads(self.arguments)})
        return next(((name, self.arguments) for name in names if name.endswith(self.name)), None)


class ToolCalls(ToolCall):
    """Several such replies, one after another."""

    def __init__(self, calls):
        self.calls = calls

    def as_offered_in(self, request):
        left = self.calls[count_results(request["messages"]) :]
        return left[0].among_the_tools_of(request) if left else None


def count_results(messages):
    return len(re.findall(r'"tool_result"|"role": "tool"', json.dumps(messages)))


def anthropic_events(request, reply):
    usage = {"input_tokens": 700, "output_tokens": 1}
    turn = count_results(request["messages"])
    message = {"id": f"m{turn}", "type": "message", "role": "assistant", "model": request["model"], "content": []}
    call = reply if isinstance(reply, ToolCall) else ToolCall("StructuredOutput", reply)
    if offered := call.as_offered_in(request):
        name, arguments = offered
        block = {"type": "tool_use", "id": f"toolu_{turn}", "name": name, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": arguments}, "tool_use"
    else:
        text = reply if isinstance(reply, str) and not request.get("tools") else "Done."
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": text}, "end_turn"
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 77}},
        {"type": "message_stop"},
    ]


def responses_events(request, reply):
    text = reply if isinstance(reply, str) else "Done."
    item = {"type": "message", "role": "assistant", "id": "m", "content": [{"type": "output_text", "text": text}]}
    if isinstance(reply, ToolCall) and "function_call_output" not in json.dumps(request["input"]):
        server, name = reply.name.split("__")
        call = {"call_id": "c", "namespace": f"mcp__{server}", "name": name, "arguments": reply.arguments}
        item = {"type": "function_call", **call}
    usage = {"input_tokens": 700, "output_tokens": 77, "total_tokens": 777}
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r", "usage": usage}},
    ]


def chat_events(request, reply):
    delta, stop = {"content": reply if isinstance(reply, str) else "Done."}, "stop"
    if isinstance(reply, ToolCall) and (offered := reply.as_offered_in(request)):
        function = dict(zip(["name", "arguments"], offered, strict=True))
        call = {"index": 0, "id": f"call{count_results(request['messages'])}", "type": "function", "function": function}
        delta, stop = {"tool_calls": [call]}, "tool_calls"
    choices = [{"delta": {"role": "assistant", **delta}}, {"delta": {}, "finish_reason": stop}]
    return [{"id": "c", "object": "chat.completion.chunk", "choices": [{"index": 0, **choice}]} for choice in choices]


PROTOCOLS = {"/v1/messages": anthropic_events, "/v1/responses": responses_events, "/v1/chat/completions": chat_events}
ERRORS = {
    "no login": (401, {"type": "authentication_error", "message": "Missing bearer or API key"}),
    "usage limit": (429, {"type": "usage_limit_reached", "message": "The usage limit has been reached"}),
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"]))
        protocol = PROTOCOLS.get(self.path.split("?")[0])
        if protocol is None:
            return self.send_error(404)
        request = json.loads(body)
        self.server.requests.append(request)
        if self.server.behaviour == "hang":
            return self.server.closing.wait()
        if self.server.behaviour in ERRORS:
            status, error = ERRORS[self.server.behaviour]
            return self.send(status, "application/json", json.dumps({"type": "error", "error": error}))
        reply = self.server.reply
        events = protocol(request, reply(request) if callable(reply) else reply)
        named = [(f"event: {event['type']}\n" if "type" in event else "", json.dumps(event)) for event in events]
        return self.send(200, "text/event-stream", "".join(f"{name}data: {data}\n\n" for name, data in named))

    def send(self, status, kind, text):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class MockModel(ThreadingHTTPServer):
    """It also stands as the proxy, and passes nothing on, so a program under test reaches no other host."""

    def __init__(self, behaviour, reply):
        super().__init__(("127.0.0.1", 0), Handler)
        self.behaviour = behaviour
        self.reply = reply
        self.requests = []
        self.closing = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_):
        """A program that is killed or turned away resets its connection."""

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()
