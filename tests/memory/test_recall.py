from datetime import datetime, timedelta
from pathlib import Path

import pytest
from huggingface_hub import hf_hub_download

from orrin import Orrin, Settings, VirtualClock
from orrin.base.text.periods import period_in
from orrin.memory import vectors
from support.world import START


@pytest.fixture
def agent(make_world):
    return make_world(embeddings=True).agent


def ids(agent, query, k=10):
    return [memory.id for memory in agent.recall(query, k)]


def test_by_default_meaning_finds_what_shares_no_word(tmp_path, monkeypatch, world):
    monkeypatch.delenv("ORRIN_EMBEDDINGS")
    with Orrin(tmp_path / "plain", clock=VirtualClock(START)) as agent:
        for each in (agent, world.agent):
            wanted = each.remember("My bicycle has a puncture")
            each.remember("The tax return is due in January")
        assert ids(agent, "flat tyre") == [wanted]
    assert ids(world.agent, "flat tyre") == []


def test_a_log_line_is_found_by_meaning_however_many_ids_come_first(make_world):
    world = make_world(embeddings=True)
    ids_first = " ".join(f"7f3a{n}c9-41d2" for n in range(20))
    world.logs(f"ERROR {ids_first} the bicycle has a puncture")
    world.agent.remember("The car is due for a wash")
    world.agent.settle()
    assert "puncture" in world.agent.recall("flat tyre", 1)[0].text


def test_an_old_exact_match_beats_a_fresh_and_well_used_vague_one(agent):
    old = agent.remember("The boiler warranty number is 8841", time=START - timedelta(days=900))
    agent.say("The boiler is in the cellar")
    for _ in range(10):
        agent.say("Where is the boiler?")
    assert ids(agent, "boiler warranty")[0] == old


def test_among_equals_the_recent_and_the_used_come_first(world):
    agent = world.agent
    new = agent.remember("Walrus seen in Oslo")
    old = agent.remember("Walrus seen in Bergen", time=START - timedelta(days=60))
    assert ids(agent, "walrus") == [new, old]
    for _ in range(8):
        agent.say("Was a walrus seen in Bergen?")
    assert ids(agent, "walrus") == [old, new]
    world.clock.advance(timedelta(days=300))
    assert agent.recall("Bergen")[0].strength < 0.01


def test_looking_changes_nothing(agent):
    agent.remember("Walrus seen in Oslo")
    assert len({agent.recall("walrus")[0].strength for _ in range(3)}) == 1


def test_a_turn_is_found_by_the_question_before_it(world):
    remember = world.agent.remember
    remember("What did you name the puppy?", speaker="Ana", thread="a")
    stray = remember("Toffee, in the end", speaker="Ben", thread="b")
    answer = remember("Biscuit, in the end", speaker="Ben", thread="a")
    assert ids(world.agent, "Ben's puppy name")[0] == answer
    assert stray not in ids(world.agent, "puppy name")


def test_a_turn_is_the_first_found_for_its_own_text(agent):
    texts = ["Where did you go on holiday?", "We went on holiday to Crete, and loved it", "Nice"]
    stored = [agent.remember(text, thread="a") for text in texts]
    assert [ids(agent, text)[0] for text in texts] == stored


def test_the_speaker_named_comes_before_one_spoken_of(world):
    own = world.agent.remember("I adore sailing", speaker="Ana")
    world.agent.remember("Ana, I adore sailing", speaker="Ben")
    assert ids(world.agent, "What does Ana adore?")[0] == own


def test_a_date_in_the_query_picks_the_memory_from_then(world):
    told = {
        month: world.agent.remember(f"Went hiking near {place}", time=datetime(2026, month, 9))  # noqa: DTZ001
        for month, place in ((3, "Ulm"), (8, "Graz"), (11, "Bern"))
    }
    assert ids(world.agent, "hiking last March")[0] == told[3]
    assert ids(world.agent, "hiking on 9 Aug 2026")[0] == told[8]


def test_a_fact_told_twice_is_one_memory_with_both_dates(world):
    first = world.agent.remember("I swam a mile", time=START - timedelta(days=100))
    assert world.agent.remember("i swam a mile.") == first
    assert [m.repeats for m in world.agent.recall("last November")] == [2]


@pytest.mark.parametrize(
    ("phrase", "start", "end"),
    [
        ("in February", "2027-02-01", "2027-03-01"),
        ("on May 3rd, 2025", "2025-05-03", "2025-05-04"),
        ("2026/12/24", "2026-12-24", "2026-12-25"),
        ("YESTERDAY", "2027-02-28", "2027-03-01"),
        ("last week", "2027-02-22", "2027-03-01"),
        ("last Monday", "2027-02-22", "2027-02-23"),
        ("since Friday", "2027-02-26", "2027-03-01"),
        ("two months ago", "2027-01-01", "2027-02-01"),
        ("in 2024", "2024-01-01", "2025-01-01"),
    ],
)
def test_periods(phrase, start, end):
    period = period_in(f"What happened {phrase}?", START)
    assert (f"{period.start:%F}", f"{period.end:%F}") == (start, end)


@pytest.mark.parametrize("text", ["May I march?", "on 31 June", "port 2024"])
def test_what_is_no_period(text):
    assert period_in(text, START) is None


@pytest.mark.parametrize(
    ("text", "queries"),
    [
        ("明天部署kestrel服务", ["kestrel", "部署", "署"]),
        ("東京のホテルを予約した", ["ホテル", "東京"]),
        ("Zoë's café", ["zoe", "CAFÉ"]),
        ("def loadUserProfile(user_id)", ["profile", "loadUserProfile", "user_id"]),
        ("The Who", ["the who"]),
    ],
)
def test_words_are_found_in_any_script_or_spelling(world, text, queries):
    stored = world.agent.remember(text)
    assert [ids(world.agent, query) for query in queries] == [[stored]] * len(queries)


@pytest.mark.parametrize("query", ['"', "locker*", "NEAR(locker", "-locker", "a:b", "\ud800", ""])
def test_a_query_is_only_text(world, query):
    stored = world.agent.remember("My locker is number 12")
    assert ids(world.agent, query) == [stored] * ("locker" in query)


def test_the_shortlist_finds_the_nearest_even_after_deletions(agent, monkeypatch):
    monkeypatch.setattr(vectors, "SHORTLIST", 5)
    wanted = agent.remember("My bicycle has a puncture")
    nearer = [agent.remember(f"Wheel {n} has gone flat, and needs a new tyre") for n in range(6)]
    for number in range(10):
        agent.remember(f"Invoice {number} is paid")
    agent.settle()
    agent.forget(nearer)
    assert ids(agent, "flat tyre") == [wanted]


def test_changing_the_model_embeds_everything_again(tmp_path):
    folder, default = tmp_path / "model", Settings().embedding_model
    folder.mkdir()
    for name, file in (("model.onnx", "onnx/model_quantized.onnx"), ("tokenizer.json",) * 2):
        (folder / name).symlink_to(Path(hf_hub_download(default, file)))

    def vector_rows(model):
        settings = Settings(embeddings=True, embedding_model=str(model))
        with Orrin(tmp_path / "home", clock=VirtualClock(START), settings=settings) as agent:
            agent.remember("My bicycle has a puncture")
            assert agent.recall("flat tyre")
            return agent._core.store.rows("SELECT id FROM vectors")

    assert [vector_rows(model) for model in (default, default, folder)] == [[(1,)], [(1,)], [(2,)]]


def test_a_broken_model_leaves_keywords_and_says_why(make_world, tmp_path):
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("nonsense")
    agent = make_world(embeddings=True, embedding_model=str(tmp_path)).agent
    stored = agent.remember("walrus")
    assert ids(agent, "walrus") == [stored]
    assert "cannot be loaded" in agent.status().recall
