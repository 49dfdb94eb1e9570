import os
import time
from email.message import EmailMessage
from io import BytesIO

import docx
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from orrin.core import priority
from orrin.memory.documents import formats
from orrin.memory.documents.parser import Parser
from orrin.memory.documents.passages import PASSAGE_LENGTH, lines_of, split
from support.live import eventually

FACT = "The rent is 900 euros."


def pdf(*pages, password=None):
    def named(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer, file = PdfWriter(), BytesIO()
    font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for text in pages:
        page, content = writer.add_blank_page(600, 800), ContentStream(None, writer)
        content.set_data(f"BT /F 12 Tf 50 700 Td ({text}) Tj ET".encode())
        page[NameObject("/Resources")] = named(Font=named(F=font))
        page.replace_contents(content)
    if password:
        writer.encrypt(password)
    writer.write(file)
    return file.getvalue()


def word():
    document, file = docx.Document(), BytesIO()
    document.add_heading("Flat", 1)
    document.add_table(1, 1).cell(0, 0).text = FACT
    document.save(file)
    return file.getvalue()


def mail(subtype):
    message = EmailMessage()
    message["Subject"], message["Date"] = "Flat", "Tue, 3 Nov 2026 10:00:00 +0100"
    message.set_content(FACT if subtype == "plain" else f"<p>{FACT}</p>", subtype, cte="base64")
    message.add_attachment(b"\0\1", "application", "octet-stream")
    return message.as_bytes()


HTML = b"<title>Flat</title><script>rent = 1</script>\n<p>The <b>rent</b> is\n900&nbsp;euros.</p>"


def test_each_format_is_read_with_its_place(world):
    files = {
        "a.md": (f"# Flat\n\n## Money\n{FACT}".encode(), 4, None, "Flat > Money"),
        "b.TXT": (f"\n\n{FACT}".encode("utf-16"), 3, None, None),
        "c.py": (f"\n\x1b[32m# {FACT}\x1b[0m".encode(), 2, None, None),
        "d.html": (HTML, 2, None, "Flat"),
        "e.pdf": (pdf("Contents", FACT), None, 2, None),
        "f.docx": (word(), 2, None, "Flat"),
        "g.eml": (mail("plain"), 1, None, "Flat"),
        "h.eml": (mail("html"), 1, None, "Flat"),
    }
    for name, (data, *_) in files.items():
        (world.notes / name).write_bytes(data)
    world.agent.settle()
    found = {os.path.basename(m.origin): m for m in world.agent.recall("rent")}
    assert {name: (m.text.lstrip("# "), m.line, m.page, m.title) for name, m in found.items()} == {
        name: (FACT, *place) for name, (_, *place) in files.items()
    }
    assert f"{found['g.eml'].time:%F}" == "2026-11-03"


def test_a_word_broken_over_the_lines_of_a_pdf_is_joined(world):
    (world.notes / "a.pdf").write_bytes(pdf("The war-) Tj 0 -14 Td (ranty ends on 3 May."))
    world.agent.settle()
    assert world.agent.recall("warranty")
    assert "“The warranty ends on 3 May.”" in world.agent.say("When does the warranty end?").text


def test_a_file_that_cannot_be_read_keeps_its_reason_and_raises_no_notice(world):
    files = {
        "broken.pdf": (b"%PDF-1.4 and no more", "damaged"),
        "broken.docx": (b"PK\3\4 and no more", "damaged"),
        "locked.pdf": (pdf(FACT, password="x"), "encrypted"),
        "scan.pdf": (pdf(""), "no text"),
        "huge.txt": (b"word " * (formats.LARGEST_TEXT // 4), "larger than 5 MiB"),
        "photo.png": (b"\x89PNG\r\n\x1a\n" + bytes(500), "not a document"),
    }
    for name, (data, _) in files.items():
        (world.notes / name).write_bytes(data)
    world.write("z.md", "walrus")
    world.agent.settle()
    reasons = {os.path.basename(each.path): each.reason for each in world.agent.status().skipped}
    assert [name for name, (_, reason) in files.items() if reason not in reasons[name]] == []
    assert world.agent.recall("walrus")
    assert world.told() == world.held() == []
    (world.notes / "broken.pdf").write_bytes(pdf(FACT))
    (world.notes / "photo.png").unlink()
    world.agent.settle()
    assert world.agent.status().skipped_count == len(files) - 2


def test_a_slow_file_is_given_up_on_and_its_parser_ended(tmp_path):
    (slow := tmp_path / "slow.html").write_text("<p>x</p>" * 2_000_000)
    before = set(psutil.Process().children())
    assert Parser(seconds=1).read(str(slow)).skipped == "reading it takes over 1 second"
    eventually(lambda: set(psutil.Process().children()) <= before)


def test_an_edit_replaces_only_what_changed_and_a_deletion_removes_all(world):
    note = world.write("a.md", "# One\nwalrus\n# Two\nnarwhal\n")
    world.agent.settle()
    (before,) = world.agent.recall("narwhal")
    note.write_text("# One\nseal\n\n\n# Two\nnarwhal\n")
    world.agent.settle()
    assert [(m.id, m.line) for m in world.agent.recall("narwhal")] == [(before.id, 6)]
    assert (len(world.agent.recall("seal")), world.agent.recall("walrus")) == (1, [])
    note.unlink()
    world.agent.settle()
    assert world.agent.recall("seal narwhal") == []


def test_a_file_out_of_reach_keeps_its_passages_and_is_read_when_it_is_back(world):
    note = world.write("a.md", "walrus")
    world.agent.settle()
    away = world.notes.rename(world.notes.with_name("away"))
    world.features.memory.library.queue(str(note), world.clock.time(), urgent=True)
    world.run(minutes=10)
    assert world.agent.recall("walrus")
    assert world.agent.status().skipped
    away.rename(world.notes)
    world.run(minutes=10)
    assert world.agent.status().skipped == []


def test_a_long_file_is_stored_whole_in_batches(world):
    world.write("long.md", "".join(f"# Part {n}\nwalrus {n}\n" for n in range(130)))
    world.agent.settle()
    assert len(world.agent.recall("walrus", 200)) == 130


def test_reading_gives_way_to_a_reply(world, monkeypatch):
    monkeypatch.setattr(priority, "LONGEST_WAIT", 60)
    world.agent.start(restart=pytest.fail)
    with world.core.reply_priority.held():
        world.write("a.md", "walrus")
        world.core.rescan()
        eventually(lambda: world.agent.status().unread)
        time.sleep(1.5)
        assert world.agent.status().unread == 1
    eventually(lambda: not world.agent.status().unread)


@given(st.lists(st.sampled_from(["", "word", "a few words. " * 30, "x" * 2500]), max_size=12))
def test_passages_lose_nothing_and_know_their_lines(lines):
    passages = list(split(lines_of("\n".join(lines))))
    assert "".join("".join(p.text for p in passages).split()) == "".join("".join(lines).split())
    for passage in passages:
        assert len(passage.text) <= 2 * PASSAGE_LENGTH + 1
        assert passage.text.split("\n")[0] in lines[passage.line - 1]


def test_mail_text_after_an_inline_picture_is_read(world):
    mail = EmailMessage()
    mail.set_content("The boiler is in the attic.")
    mail.add_attachment(b"GIF89a", "image", "gif", disposition="inline")
    mail.add_attachment("The gate code is 4410.", disposition="inline")
    mail.add_attachment("The walrus is attached.", filename="a.txt")
    (world.notes / "a.eml").write_bytes(mail.as_bytes())
    world.agent.settle()
    assert [bool(world.agent.recall(w)) for w in ("boiler", "4410", "walrus")] == [
        True,
        True,
        False,
    ]
