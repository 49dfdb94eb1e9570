"""Each kind of document into lines, by way of the library that knows it."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import MIMEPart
from io import BytesIO
from typing import cast

from orrin.base.errors import InputError
from orrin.base.text.decoding import decode
from orrin.base.text.paths import open_regular
from orrin.memory.documents import markdown
from orrin.memory.documents.markup import html_lines
from orrin.memory.documents.passages import Line, Reading, lines_of, split

LARGEST_TEXT = 5 << 20
LARGEST_FILE = 50 << 20
"""Of a format that may hold pictures or attachments beside its text."""

_HEAD = 8 << 10
_PICTURES_AS_TEXT = frozenset({".svg", ".eps", ".xpm"})
_LOCKED_OFFICE_FILE = b"\xd0\xcf\x11\xe0"
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def read(path: str) -> Reading:
    """Raises InputError, with the reason, for a document that cannot be had."""
    suffix = os.path.splitext(path)[1].lower()
    parse, largest = _FORMATS.get(suffix), LARGEST_FILE if suffix in _FORMATS else LARGEST_TEXT
    with open_regular(path) as file:
        data = file.read(_HEAD)
        if not data:
            return Reading()
        if suffix in _PICTURES_AS_TEXT or not (parse or _is_text(data)):
            return Reading(skipped="it is not a document", is_document=False)
        if os.fstat(file.fileno()).st_size > largest:
            raise InputError(f"it is larger than {largest >> 20} MiB")
        data += file.read(largest)
    if parse is None:
        to_lines = markdown.markdown_lines if suffix in markdown.SUFFIXES else lines_of
        return Reading(tuple(split(to_lines(_text(data)))))
    reading = parse(data)
    if sum(len(passage.text) for passage in reading.passages) > LARGEST_TEXT:
        raise InputError(f"it holds more than {LARGEST_TEXT >> 20} MiB of text")
    return reading


def _text(data: bytes) -> str:
    return _COLOUR.sub("", decode(data)).replace("\0", "")


def _is_text(head: bytes) -> bool:
    try:
        _text(head)
    except InputError:
        return False
    return True


def _pdf(data: bytes) -> Reading:
    from pypdf import PdfReader
    from pypdf.errors import DependencyError, FileNotDecryptedError

    try:
        texts = [page.extract_text() for page in PdfReader(BytesIO(data)).pages]
    except (FileNotDecryptedError, DependencyError):  # the second, for a cipher that it lacks
        raise InputError("it is encrypted") from None
    passages = tuple(split(line for n, text in enumerate(texts, 1) for line in lines_of(text, n)))
    if not passages:
        raise InputError("it holds no text; it may be a scan")
    return Reading(passages)


def _docx(data: bytes) -> Reading:
    if data.startswith(_LOCKED_OFFICE_FILE):
        raise InputError("it is encrypted, or in Word's old format")
    return Reading(tuple(split(_docx_lines(data))))


def _docx_lines(data: bytes) -> Iterator[Line]:
    """The format has neither lines nor pages, so each paragraph and table row counts as a line."""
    import mammoth

    markup = mammoth.convert_to_html(
        BytesIO(data),
        style_map="p[style-name='Title'] => title:fresh",
        include_embedded_style_map=False,
        convert_image=lambda _: [],
    ).value
    number = 1
    for line in html_lines(markup):
        yield replace(line, number=number) if line.text else line
        number += not line.text


def _html(data: bytes) -> Reading:
    return Reading(tuple(split(html_lines(_text(data)))))


def _mail(data: bytes) -> Reading:
    message = message_from_bytes(data, policy=policy.default)
    lines = [Line(str(message["subject"] or "Mail"), level=1)]
    for sender in getattr(message["from"], "addresses", ())[:1]:
        lines.append(Line(f"from {sender.display_name or sender.addr_spec}", level=2))
    for name in ("From", "To"):
        lines += [Line(f"{name}: {message[name]}", 1)] if message[name] else []
    for body in _bodies(message):
        raw = cast(bytes, body.get_payload(decode=True))
        try:
            text = raw.decode(body.get_content_charset(""))
        except (LookupError, UnicodeDecodeError):  # mail often names no charset, or a wrong one
            text = _text(raw)
        lines += [
            Line(""),
            *(html_lines if body.get_content_subtype() == "html" else lines_of)(text),
        ]
    sent = getattr(message["date"], "datetime", None)
    return Reading(tuple(split(lines)), sent and sent.timestamp())


def _bodies(part: MIMEPart) -> Iterator[MIMEPart]:
    """A picture in the text cuts it into several parts. Of alternatives, the plainest is taken."""
    if part.is_attachment():
        return
    if part.get_content_type() in ("text/plain", "text/html"):
        yield part
    elif part.is_multipart():
        inner = [list(_bodies(each)) for each in part.iter_parts()]
        if part.get_content_subtype() == "alternative":
            inner = [each for each in inner if any(str(b.get_payload()).strip() for b in each)][:1]
        yield from (body for each in inner for body in each)


_FORMATS: dict[str, Callable[[bytes], Reading]] = {
    ".pdf": _pdf,
    ".docx": _docx,
    ".eml": _mail,
    **dict.fromkeys((".html", ".htm", ".xhtml"), _html),
}
