"""Fine-tuning on the answers that went well."""

import json

import pytest

from orrin.base.errors import InputError, OrrinError
from support.fakes import nonsense

pytestmark = pytest.mark.filterwarnings("ignore:deprecated")  # the SDK's word on these calls

TUNED = {"id": "job-1", "status": "succeeded", "fine_tuned_model": "ft:base:orrin"}


def converse(world, rounds):
    for number in range(rounds):
        thing, *place = nonsense(number, 4).split()
        world.agent.remember(f"The {thing} is in {' '.join(place)}.")
        world.agent.say(f"Where is the {thing}?")


@pytest.fixture
def world(make_world, provider):
    world = make_world()
    converse(world, 10)
    world.agent.llm.use("compatible", "base", provider.url)
    return world


def submit(world):
    return world.agent.llm.submit(world.agent.llm.traces().digest)


def chats(world):
    lines = world.agent.llm.traces().jsonl.splitlines()
    return [[turn["content"] for turn in json.loads(line)["messages"]] for line in lines]


def test_a_trace_is_a_good_answer_in_the_form_that_the_llm_is_asked_in(connect, provider):
    world = connect()
    world.agent.say("My dentist is Dr Lind.")
    world.agent.say("Who is my plumber?")
    provider.say("Your dentist is Dr Lind [1].")
    world.agent.say("Who is my dentist?")
    asked = [turn["content"] for turn in provider.requests[-1].body["messages"]]
    assert chats(world) == [[*asked, "Your dentist is Dr Lind [1]."]]
    world.agent.llm.rate(useful=False)
    assert chats(world) == []


def test_traces_need_no_provider_and_leave_out_what_is_forgotten_or_local_only(make_world):
    world = make_world()
    world.agent.say("My dentist is Dr Lind.")
    world.write("lease.md", "The lease ends in May.")
    world.agent.settle()
    world.agent.say("Who is my dentist?")
    world.agent.say("When does the lease end?")
    answers = [chat[2] for chat in chats(world)]
    assert answers == ["My dentist is Dr Lind. [1]", "The lease ends in May. [1]"]
    world.agent.forget("Lind")
    world.agent.llm.mark_local_only(str(world.notes))
    assert chats(world) == []


def test_a_job_is_followed_across_a_restart_switched_to_and_rolled_back(world, provider):
    shown = world.agent.llm.traces()
    assert (shown.count, shown.address, provider.requests) == (10, provider.url, [])
    submit(world)
    upload, start = provider.requests
    assert shown.jsonl in upload.raw
    assert start.body == {"model": "base", "training_file": "file-1", "suffix": "orrin"}
    assert world.agent.llm.sent()[0].text == shown.jsonl
    with pytest.raises(InputError, match="still training"):
        submit(world)
    world._options["settings"] = None  # from the file, as at a real start
    world.restart()
    provider.fail(503)
    world.run(minutes=6)
    provider.say("OK")
    provider.job = TUNED
    world.run(minutes=6)
    assert "now using ft:base:orrin" in world.told()[-1]
    world.restart()
    assert world.agent.llm.report().model == "ft:base:orrin"
    world.agent.llm.roll_back()
    assert world.agent.llm.report().model == "base"
    requests = len(provider.requests)
    world.run(hours=1)
    assert len(provider.requests) == requests


def test_only_what_was_shown_can_be_sent(world, provider, other):
    digest = world.agent.llm.traces().digest
    world.agent.llm.use("compatible", "base", other.url)
    with pytest.raises(InputError, match="have changed"):
        world.agent.llm.submit(digest)
    assert provider.requests == other.requests == []


def test_too_few_traces_and_the_wrong_provider_are_refused(connect):
    with pytest.raises(InputError, match="needs 10 traces"):
        submit(connect())
    with pytest.raises(InputError, match="needs the provider"):
        submit(connect("anthropic"))


def test_a_refusal_is_explained(world, provider):
    provider.fail(403, "Fine-tuning is not available")
    with pytest.raises(OrrinError, match=r"not available.*2026-12-15.*shape export"):
        submit(world)
    assert world.agent.llm.jobs()[0].state == "failed"


def test_a_failed_job_is_told_and_changes_nothing(world, provider):
    submit(world)
    provider.job = {"id": "job-1", "status": "failed", "error": {"message": "Line 3 is bad"}}
    world.run(minutes=1)
    assert world.told() == ["Fine-tuning job 1 has failed: Line 3 is bad"]
    assert world.agent.llm.report().model == "base"


def test_a_tuned_model_that_does_not_answer_is_not_switched_to(world, provider):
    submit(world)
    provider.job = TUNED
    provider.say("")
    world.run(minutes=1)
    assert "ft:base:orrin is not in use: the reply was empty" in world.told()[0]
    assert world.agent.llm.report().model == "base"


def test_a_job_is_not_followed_while_the_llm_is_off_and_can_be_abandoned(world, provider):
    submit(world)
    world.agent.llm.turn_off()
    world.run(hours=1)
    assert len(provider.requests) == 2
    assert world.agent.llm.abandon().state == "failed"


@pytest.mark.parametrize("is_refused", [True, False])
def test_the_traces_expire_and_are_deleted_once_no_job_needs_them(world, provider, is_refused):
    respond = provider.respond
    if is_refused:
        provider.respond = lambda r: (400, {}, {}) if "/jobs" in r.path else respond(r)
        with pytest.raises(OrrinError, match="400"):
            submit(world)
    else:
        submit(world)
        provider.job = {"id": "job-1", "status": "failed", "training_file": "file-1"}
        world.run(minutes=1)
    upload, deletion = (each for each in provider.requests if "/files" in each.path)
    assert "expires_after[seconds]" in upload.raw
    assert deletion.path.endswith("/files/file-1")
