"""A brief: claims, each quoted from the user's own material and cited."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import count, groupby
from pathlib import Path

from orrin.base.home import write_privately
from orrin.base.text.forgotten import Forgotten
from orrin.base.text.words import words
from orrin.values import origins
from orrin.values.memories import Memory

_MARKUP = re.compile(r"([\\`*_\[\]<>#|!&~])")


@dataclass(frozen=True, slots=True)
class Claim:
    text: str
    source: Memory


def shortfall(claims: Sequence[Claim]) -> str:
    """The quality standard for briefs: why these claims do not make one, or nothing."""
    if not claims:
        return "nothing I have read says anything about it"
    for claim in claims:
        if not origins.is_evidence(claim.source.origin):
            return "a claim rests on my own output"
        if " ".join(words(claim.text)) not in " ".join(words(claim.source.text)):
            return "a claim is not in its source"
    if len({tuple(words(claim.text)) for claim in claims}) < len(claims):
        return "a claim is repeated"
    return ""


def write(folder: Path, topic: str, claims: Sequence[Claim], now: datetime) -> Path:
    """Never over another brief. Writing the same one again, after a crash, makes no second file."""
    folder.mkdir(mode=0o700, exist_ok=True)
    text, stem = _render(topic, claims, now), f"{now:%Y-%m-%d}-{'-'.join(words(topic))[:50]}"
    names = (folder / f"{stem}{f'-{n}' if n > 1 else ''}.md" for n in count(1))
    path = next(p for p in names if not p.exists() or p.read_text(encoding="utf-8") == text)
    write_privately(path, text)
    return path


def forget(folder: Path, forgotten: Forgotten) -> None:
    for path in folder.glob("*.md"):
        text = path.read_text(encoding="utf-8", errors="replace")
        if (blanked := forgotten.unquote(text)) != text:
            write_privately(path, blanked)


def _render(topic: str, claims: Sequence[Claim], now: datetime) -> str:
    numbers = {id_: n for n, id_ in enumerate(dict.fromkeys(c.source.id for c in claims), 1)}
    lines = [
        f"# Brief: {_escaped(topic)}",
        "",
        f"Quoted by Orrin on {now:%Y-%m-%d} from your own material.",
    ]
    for origin, group in groupby(claims, key=lambda claim: claim.source.origin):
        heading = "What you told me" if origin == origins.USER else origins.label(origin)
        lines += ["", f"## {_escaped(heading)}", ""]
        lines += (f"- {_escaped(claim.text)} [^{numbers[claim.source.id]}]" for claim in group)
    sources = {claim.source.id: claim.source for claim in claims}
    lines += ["", *(f"[^{numbers[id_]}]: {_citation(each)}" for id_, each in sources.items())]
    return "\n".join(lines) + "\n"


def _citation(memory: Memory) -> str:
    place = origins.place(memory.origin) or "You"
    line = f", from line {memory.line}" if memory.line else ""
    within = f", page {memory.page}" if memory.page else line
    return f"{_escaped(place)}{within}, {memory.time:%Y-%m-%d}"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\1", " ".join(text.split()))
