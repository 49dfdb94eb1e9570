"""A loopback server that speaks each provider's protocol, and fails in the ways that they do."""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

STOPS = {
    "done": ("stop", "end_turn", "STOP"),
    "truncated": ("length", "max_tokens", "MAX_TOKENS"),
    "refused": ("content_filter", "refusal", "SAFETY"),
    "unknown": ("tool_calls", "tool_use", "OTHER"),
}


@dataclass
class Request:
    path: str
    headers: dict
    raw: str

    @property
    def body(self):
        return json.loads(self.raw)

    @property
    def text(self):
        """The user's turn, in the OpenAI protocol."""
        return self.body["messages"][-1]["content"]


def citing(words, claim):
    """A reply that cites whichever passage holds some words."""

    def reply(request):
        passages = re.findall(r"(?ms)^\[(\d+)\] (.*?)(?=^\[\d+\] |\Z)", request.text)
        return f"{claim} [{next(n for n, text in passages if words in text)}]."

    return reply


class FakeProvider:
    """Each reply costs 100 tokens in, 40 of them cached, and 20 out, 5 of them reasoning."""

    def __init__(self):
        self.requests = []
        self.released = threading.Event()
        self.job = {"id": "job-1", "status": "running"}
        self.say("OK")
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.provider = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self.released.set()
        self._server.shutdown()
        self._server.server_close()

    def say(self, text, *, stop="done", usage=True, spent=(100, 20)):
        """`text` may be a function of the request."""

        def respond(request):
            if request.path.endswith("/files"):
                return 200, {}, {"id": "file-1"}
            if "/fine_tuning/" in request.path:
                return 200, {}, self.job
            said = text(request) if callable(text) else text
            return 200, {}, _reply(request.path, said, STOPS[stop], usage and spent)

        self.respond = respond

    def fail(self, status, message="no", **headers):
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.respond = lambda _: (status, named, {"error": {"message": message, "code": status}})

    def send(self, body, status=200):
        self.respond = lambda _: (status, {}, body)

    def hang(self):
        """Hold each request until `released` is set, and then reply as before."""
        before = self.respond
        self.respond = lambda request: self.released.wait() and before(request)

    def drip(self):
        def spaces():
            while not self.released.wait(0.02):
                yield b" "

        self.respond = lambda _: (200, {}, spaces())

    def heard(self):
        return "\n".join(request.raw for request in self.requests)


def _reply(path, text, stops, spent):
    sent, written = spent or (0, 0)
    if path.endswith("/messages"):
        thinking = {"type": "thinking", "thinking": "Hm.", "signature": ""}
        body = {"content": [thinking, {"type": "text", "text": text}], "stop_reason": stops[1]}
        field = "usage"
        usage = {
            "input_tokens": sent - 50,
            "cache_read_input_tokens": 40,
            "cache_creation_input_tokens": 10,
            "output_tokens": written,
            "output_tokens_details": {"thinking_tokens": 5},
        }
    elif path.endswith(":generateContent"):
        parts = [{"text": "Hm.", "thought": True}, {"text": text}]
        body = {"candidates": [{"content": {"parts": parts}, "finishReason": stops[2]}]}
        field = "usageMetadata"
        usage = {
            "promptTokenCount": sent,
            "cachedContentTokenCount": 40,
            "candidatesTokenCount": written - 5,
            "thoughtsTokenCount": 5,
        }
    else:
        body = {"choices": [{"message": {"content": text}, "finish_reason": stops[0]}]}
        field = "usage"
        usage = {
            "prompt_tokens": sent,
            "completion_tokens": written,
            "total_tokens": sent + written,
            "prompt_tokens_details": {"cached_tokens": 40},
            "completion_tokens_details": {"reasoning_tokens": 5},
        }
    return body | ({field: usage} if spent else {})


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        request = Request(self.path, {k.lower(): v for k, v in self.headers.items()}, raw)
        self.server.provider.requests.append(request)
        status, headers, body = self.server.provider.respond(request)
        body = json.dumps(body).encode() if isinstance(body, dict | list) else body
        with suppress(OSError):  # the caller may have given up
            self.send_response(status)
            for name, value in {"content-type": "application/json", **headers}.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)

    def do_GET(self):
        self.do_POST()

    def do_DELETE(self):
        self.do_POST()

    def do_CONNECT(self):
        self.do_POST()

    def log_message(self, *_):
        pass
