"""A Telegram bot, through python-telegram-bot and long polling."""

import asyncio
import logging
import re
import ssl
import time
import warnings
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import cache
from typing import TypeVar
from urllib.parse import parse_qs, unquote

import httpx
from telegram import (
    Bot,
    Chat,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    Message,
    ReplyParameters,
    Update,
    error,
)
from telegram.constants import CallbackQueryLimit, FloodLimit
from telegram.request import HTTPXRequest
from telegram.warnings import PTBDeprecationWarning

from orrin.base.clock import DAY
from orrin.base.errors import InputError
from orrin.base.text.display import shorten
from orrin.delivery import web
from orrin.delivery.errors import DeliveryError, DeniedError, RateLimitError, RefusedError
from orrin.delivery.services import Opened, Service
from orrin.values.channels import Incoming, Outgoing, Priority

T = TypeVar("T")

PUBLIC_SERVER = "https://api.telegram.org"

_URL = re.compile(
    r"(?i)(?:\w+://)?(?:bot)?(?P<token>(?P<bot>\d+):[\w-]+)(?:/[^?]*)?(?:\?(?P<query>.*))?"
)
_POLL = timedelta(seconds=50)
_OFFSET_HOLDS = 2 * DAY
"""Telegram keeps an update for a day, and after a quiet week numbers the next one at random."""

_PRESS = "press:"
_IN_A_ROW = 2
_ERRORS: tuple[tuple[type[error.TelegramError], type[DeliveryError], str], ...] = (
    (error.InvalidToken, DeniedError, "Telegram does not know the bot's token"),
    (error.Forbidden, DeniedError, "the bot is blocked in that chat"),
    (error.Conflict, DeliveryError, "another program, or a webhook, takes the bot's messages"),
    (error.BadRequest, RefusedError, "Telegram did not accept it"),
    (error.TelegramError, DeliveryError, "Telegram cannot be reached"),
)

for _library in ("telegram", "httpx"):  # their messages quote the token, or what was written
    logging.getLogger(_library).setLevel(logging.CRITICAL + 1)
warnings.filterwarnings("ignore", ".*retry_after", PTBDeprecationWarning)  # both its types are read


class Telegram(Service):
    """Its URL is `tgram://TOKEN`. The option `server` names a Bot API server of one's own."""

    name = "telegram"
    spacing = 1 / FloodLimit.MESSAGES_PER_SECOND_PER_CHAT

    def __init__(self, url: str) -> None:
        if not (found := _URL.fullmatch(unquote(url))):
            raise InputError("give the token that @BotFather gave you, as in tgram://123456:ABCdef")
        self._url, self._token = url, found["token"]
        self._server = parse_qs(found["query"]).get("server", [PUBLIC_SERVER])[0].rstrip("/")
        self.host = web.host_of(self._server)
        self.destination = f"{self.host}/{found['bot']}"

    def open(self) -> Opened:
        name = self._call(lambda bot: bot.get_me()).username
        note = f"Open https://t.me/{name}?start={{code}} and press Start, or send @{name} {{code}}."
        return Opened(url=self._url, note=note)

    def send(self, outgoing: Outgoing) -> str:
        if outgoing.follows.startswith(_PRESS):
            query = outgoing.follows.removeprefix(_PRESS)
            text = shorten(outgoing.text, CallbackQueryLimit.ANSWER_CALLBACK_QUERY_TEXT_LENGTH)
            with suppress(RefusedError):  # the phone has stopped waiting, so it gets a message
                self._call(lambda bot: bot.answer_callback_query(query, text))
                return ""
        return str(self._call(lambda bot: _send_message(bot, outgoing)).message_id)

    def listen(self, cursor: str) -> Iterator[Incoming | None]:
        timeout = timedelta(0)  # the first answer comes at once, to show that it works
        while True:
            for update in self._updates(cursor, timeout):
                cursor = f"{update.update_id + 1} {time.time()}"
                yield _incoming(update, cursor)
            yield None
            timeout = _POLL

    def _updates(self, cursor: str, timeout: timedelta) -> tuple[Update, ...]:
        offset, taken = cursor.split() or ("0", "0")
        holds = time.time() - float(taken) < _OFFSET_HOLDS
        kinds = (Update.MESSAGE, Update.CALLBACK_QUERY)
        return self._call(
            lambda bot: bot.get_updates(int(offset) if holds else None, None, timeout, kinds)
        )

    def _call(self, method: Callable[[Bot], Awaitable[T]]) -> T:
        async def call() -> T:
            async with HTTPXRequest(
                read_timeout=web.TIMEOUT,
                connect_timeout=web.TIMEOUT,
                httpx_kwargs={"verify": _trust()},
            ) as request:
                base = f"{self._server}/bot"
                return await method(
                    Bot(self._token, base, request=request, get_updates_request=request)
                )

        try:
            return asyncio.run(call())
        except error.RetryAfter as limit:
            wait = limit.retry_after
            raise RateLimitError(wait if isinstance(wait, int) else wait.total_seconds()) from None
        except error.TelegramError as failure:
            raise next(
                ours(why) for its, ours, why in _ERRORS if isinstance(failure, its)
            ) from None


@cache
def _trust() -> ssl.SSLContext:
    """Loading the certificates costs more than all the rest of a call."""
    return httpx.create_ssl_context()


async def _send_message(bot: Bot, outgoing: Outgoing) -> Message:
    """With no `parse_mode`, the text stays text."""
    keys = [InlineKeyboardButton(b.label, callback_data=b.code) for b in outgoing.buttons]
    rows = [keys[at : at + _IN_A_ROW] for at in range(0, len(keys), _IN_A_ROW)]
    earlier = int(outgoing.follows) if outgoing.follows.isdecimal() else None
    return await bot.send_message(
        outgoing.to,
        outgoing.text,
        reply_markup=InlineKeyboardMarkup(rows) if rows else None,
        reply_parameters=ReplyParameters(earlier, allow_sending_without_reply=True)
        if earlier
        else None,
        disable_notification=outgoing.priority is Priority.LOW,
        disable_web_page_preview=True,
    )


def _incoming(update: Update, cursor: str) -> Incoming | None:
    """In a private chat, the chat's id is the user's."""
    if press := update.callback_query:
        sender, reference = str(press.from_user.id), _PRESS + press.id
        return Incoming(sender=sender, cursor=cursor, code=press.data or "", reference=reference)
    if not (message := update.message):
        return None
    text = "" if message.forward_origin else message.text or ""  # others' words are no orders
    return Incoming(
        sender=str(message.chat.id),
        cursor=cursor,
        text=re.sub(r"^/(?:start|help)\b\s*", "", text) or (text and "help"),
        time=message.date.timestamp(),
        reference=str(message.message_id),
        is_private=message.chat.type == Chat.PRIVATE,
    )
