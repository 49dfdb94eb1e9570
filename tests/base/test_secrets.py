import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.base.text.display import printable
from orrin.base.text.secrets import mask_secrets

SECRET = "Zq7" + "xKp4" * 9


@pytest.mark.parametrize(
    "template",
    [
        "password={}",
        "DB_PASSWORD: {}",
        "**Password:** {}",
        '{{"api_key": "{} with spaces"}}',
        "AWS_SECRET_ACCESS_KEY = {}",
        "GET /reset?token={}&next=home",
        "Authorization: Basic {}",
        "sent Bearer {} upstream",
        "mysql://root:{}@localhost/shop",
        "My wifi password is {}",
        "the password for the router is {}",
        "tool --password {}",
        "pushed with ghp_{}",
        "using sk-{}",
        "-----BEGIN RSA PRIVATE KEY-----\n{}\n-----END RSA PRIVATE KEY-----",
    ],
)
def test_secrets_are_stored_nowhere(world, template):
    text = template.format(SECRET)
    world.write("note.md", text)
    world.logs(f"ERROR login failed: {text}")
    world.agent.say(text)
    world.agent.remember(text)
    assert world.told()
    assert SECRET.lower().encode() not in world.stored_bytes().lower()


@pytest.mark.parametrize(
    "text",
    [
        "Failed password for root from the console",
        "The password is in the blue folder",
        "The secret to good bread is time",
        "The token bucket is empty",
        "the bearer of bad news",
    ],
)
def test_talk_about_secrets_is_left_alone(text):
    assert mask_secrets(text) == text


@given(st.lists(st.sampled_from(["password", "=", ": ", "\n", '"', "x1", "://", "@", " is "])))
def test_masking_keeps_line_numbers(pieces):
    text = "".join(pieces)
    assert mask_secrets(text).count("\n") == text.count("\n")


@given(st.text(st.characters(categories=["Cc", "Cs", "L"])))
def test_printable_text_holds_nothing_that_a_terminal_obeys(text):
    shown = printable(text)
    assert all(character.isprintable() or character in "\n\t" for character in shown)
    assert printable(shown) == shown
