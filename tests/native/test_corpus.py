from hypothesis import given
from hypothesis import strategies as st

from orrin.base.text.display import SIGNATURE
from orrin.native.corpus import MOST_HELD_OUT, Corpus, Text, cut
from orrin.native.journal import Mark
from support.prose import prose


def corpus_of(text):
    return Corpus.of(Text(piece, "", True) for piece in cut(text))


def everything(world):
    sources = world.features.native.sources
    corpus = Corpus.of(text for page in sources.pages(Mark(), sources.mark()) for text in page)
    return b"".join([corpus.training, *corpus.held_out]).decode()


@given(st.lists(st.text(max_size=40) | st.just("x" * 5000), max_size=30).map("\n".join))
def test_cutting_loses_nothing(text):
    pieces = list(cut(text))
    assert "".join(pieces) == text
    assert all(len(piece) < 4000 for piece in pieces)


def test_an_edit_changes_only_the_pieces_near_it():
    text = prose(500)
    assert len(set(cut("A new first line.\n" + text)) - set(cut(text))) <= 3


def test_text_that_was_trained_on_is_never_held_out_as_the_corpus_grows():
    lines = prose(6000).splitlines(keepends=True)
    trained = b""
    for size in (300, 1000, 6000):
        corpus = corpus_of("".join(lines[:size]))
        assert not any(document in trained for document in corpus.held_out)
        assert not any(document in corpus.training for document in corpus.held_out)
        assert 500 < sum(map(len, corpus.held_out)) < MOST_HELD_OUT + 2000
        trained = corpus.training


def test_a_document_stays_on_one_side():
    corpus = Corpus.of(Text(f"<{n % 50}> {n}\n", f"file {n % 50}", True) for n in range(500))
    for document in corpus.held_out:
        assert document.count(b"\n") == 10
        assert document.split()[0] not in corpus.training


def test_a_single_document_is_split_too():
    corpus = Corpus.of([Text("word " * 100, "", True)])
    assert (len(corpus.training), len(corpus.validation(1000))) == (450, 50)


def test_it_is_what_was_read_and_told_once_each_without_secrets_or_its_own_words(world):
    world.agent.remember("The boiler was serviced in May", speaker="Ada")
    world.write("a.md", "The lease ends in September.")
    world.write("copy.md", "the lease  ends in september.")
    world.agent.say("The wifi password is hunter2-Xy9")
    world.logs("ERROR disk controller reset")
    world.agent.native.teach("b.txt", f"api_key=abc123def456\n09:00{SIGNATURE}a thought\nPlums.\n")
    text = everything(world)
    assert "Ada: The boiler was serviced in May\n" in text
    assert "Plums." in text
    assert text.lower().count("ends in september") == 1
    for unwanted in ("hunter2", "abc123", "[secret]", "a thought", "controller", "was created"):
        assert unwanted not in text
    assert b"abc123" not in world.stored_bytes()


def test_only_the_newest_taught_text_is_kept(world, monkeypatch):
    monkeypatch.setattr("orrin.native.sources.MOST_TAUGHT", 10_000)
    for name in range(3):
        world.agent.native.teach(f"{name}.txt", prose(70, name))
    assert world.agent.native.status().files == ["1.txt", "2.txt"]
