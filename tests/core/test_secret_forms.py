import pytest

from orrin.text.secrets import mask_secrets


@pytest.mark.parametrize(
    "text",
    [
        "Password for router: hunter",
        "Wifi password (guest): hunter",
        "wifi password hunter2!",
        "pw: hunter",
        "- pass: hunter",
        "password: correct horse hunter staple",
        "| password | hunter |",
        "PASSWORD_PROD=hunter",
        "SECRET_KEY_BASE=hunter",
        "password=ab&hunter!",
        "<dbPassword>hunter</dbPassword>",
        r'{"body": "{\"password\":\"hunter\"}"}',
        "Cookie: theme=dark; sid=hunter",
        "curl -u ada:hunter localhost",
        "mysql -u root -phunter shop",
        "GET /maps?key=hunter&q=1",
        "postgres://app:ab/hunter@db/shop",
    ],
)
def test_ways_of_writing_a_password(text):
    assert "hunter" not in mask_secrets(text)


@pytest.mark.parametrize(
    "text",
    ["tokens_used=512", "the second pass: fine", "http://localhost:8080/users/@ada", "upward: 3"],
)
def test_lookalikes_are_left_alone(text):
    assert mask_secrets(f"12:00 {text}") == f"12:00 {text}"
