"""A stand-in for Telegram's Bot API on loopback, after python-telegram-bot's source and docs.

It is also the phone of the user `OWNER`.
"""

import json
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from urllib.parse import parse_qsl

TOKEN = "123456:AAk3yThatMustNotLeak"
OWNER = 7001
_BOT = {"id": 123456, "is_bot": True, "first_name": "Orrin", "username": "orrin_test_bot"}


class RefusalError(Exception):
    pass


class TelegramServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"tgram://{TOKEN}?server=http://127.0.0.1:{self.server_port}"
        self.sent, self.toasts, self.updates = [], [], []
        self.flooded_until, self.refused = 0.0, 0
        self.update_ids, self._message_ids = count(500), count(1)
        self.open_queries = set()
        self._changed = threading.Condition()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.socket.close()

    def write(self, text, *, user=OWNER, chat=None, ago=0, **more):
        where = {"id": chat, "type": "group"} if chat else {"id": user, "type": "private"}
        message = {"message_id": next(self._message_ids), "date": int(time.time() - ago)}
        self._add(message=message | {"chat": where, "from": _user(user), "text": text} | more)

    def press(self, code, user=OWNER):
        self.open_queries.add(id_ := f"query{next(self._message_ids)}")
        self._add(
            callback_query={"id": id_, "from": _user(user), "chat_instance": "1", "data": code}
        )

    def texts(self):
        return [each["text"] for each in self.sent]

    def buttons(self, index):
        rows = json.loads(self.sent[index].get("reply_markup", "{}")).get("inline_keyboard", ())
        return {key["text"]: key["callback_data"] for row in rows for key in row}

    def answer(self, method, fields):
        match method:
            case "getMe":
                return _BOT
            case "getUpdates":
                return self._updates(int(fields.get("offset", 0)), float(fields.get("timeout", 0)))
            case "sendMessage":
                return self._send(fields)
            case "answerCallbackQuery" if fields["callback_query_id"] in self.open_queries:
                self.toasts.append(fields["text"])
                return True
        raise RefusalError(400, "Bad Request: query is too old", {})

    def _add(self, **update):
        with self._changed:
            self.updates.append({"update_id": next(self.update_ids), **update})
            self._changed.notify_all()

    def _updates(self, offset, timeout):
        """An offset confirms all that came before it."""
        with self._changed:
            self.updates = [each for each in self.updates if each["update_id"] >= offset]
            self._changed.wait_for(lambda: self.updates, timeout)
            return self.updates[:100]

    def _send(self, fields):
        if (left := self.flooded_until - time.monotonic()) > 0:
            self.refused += 1
            raise RefusalError(429, "Too Many Requests", {"retry_after": int(left) + 1})
        rows = json.loads(fields.get("reply_markup", "{}")).get("inline_keyboard", ())
        if any(len(key["callback_data"].encode()) > 64 for row in rows for key in row):
            raise RefusalError(400, "Bad Request: BUTTON_DATA_INVALID", {})
        if not 0 < len(fields["text"].encode("utf-16-le")) // 2 <= 4096:
            raise RefusalError(400, "Bad Request: message is too long", {})
        id_ = next(self._message_ids)
        self.sent.append(fields | {"message_id": id_, "arrived": time.monotonic()})
        chat = {"id": int(fields["chat_id"]), "type": "private"}
        return {"message_id": id_, "date": int(time.time()), "chat": chat, "text": fields["text"]}


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        fields = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        bot, _, method = self.path.rpartition("/")
        try:
            if bot != f"/bot{TOKEN}":
                raise RefusalError(401, "Unauthorized", {})
            status, body = 200, {"ok": True, "result": self.server.answer(method, fields)}
        except RefusalError as refusal:
            status, description, parameters = refusal.args
            body = {"ok": False, "description": description, "parameters": parameters}
        with suppress(OSError):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


def _user(id_):
    return {"id": id_, "is_bot": False, "first_name": "Someone"}
