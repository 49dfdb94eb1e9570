import pytest

from orrin.base.text.secrets import mask_secrets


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
        "site,user,password\nshop,ada,plum\n\nmail,bo,hunter",
        'url;Login Password;note\na;plum;"two\nlines"\nb;"x;hunter";',
        "Accounts\nsite\tpassword\nshop\thunter",
        "| Site | Password |\n|---|---|\n| shop | plum |\n| mail | hunter |",
        "Password:\nhunter",
        "**Wifi password:**\n\n  correct horse hunter",
        "## Password\nhunter",
        "The wifi password at the cabin is hunter",
        "the password for my mum's router is now hunter.",
        "I changed my password to hunter",
        "We reset the admin password for the NAS to hunter",
        "The password was changed to hunter",
        "My passphrase is correct horse hunter staple",
        "hunter2! is the wifi password",
        "The wifi key is hunter",
        "GET /login?user=ada&pass=hunter",
        "DBPASS=hunter",
        '{"user": "ada", "pass": "hunter"}',
        "user: ada pass: hunter22",
        "wifi pass: hunter",
        "dial app:hunter@tcp(db:3306)/shop",
        "CREATE USER ada IDENTIFIED BY 'hunter';",
        "alter user ada identified with caching_sha2_password by 'a hunter'",
        "ALTER ROLE ada WITH PASSWORD 'hunter';",
        "https://a.example/b?sv=2027&sig=hunter%3D&se=1",
        "https://a.example/b?X-Amz-Signature=hunter",
        "POST https://api.telegram.org/bot123456789:AAhunterx9Kd8sLq2Wm4Zp7Rt5Vb1Nc3Yf6/sendMessage",
        "sshpass -p hunter ssh box",
        "failed to refresh token: hunter9Kd8 is stale",
        "login failed with password: hunter is not valid",
        "using lin_api_x9Kd8sLq2Wm4Zp7Rt5Vb1Nc3Yf6hunter0Gh",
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


@pytest.mark.parametrize(
    "text",
    [
        "Ski pass: 240 euros",
        "First pass: fix typos",
        "Boarding pass: in the app",
        "--- PASS: TestLogin2",
        "pass=12 fail=0 bypass=cache",
        "open /etc/passwd: permission denied",
        "open /run/secrets/token: no such file or directory",
        "failed to refresh token: connection refused",
        "cannot get token: oauth2: server said 401",
        "could not read password: permission denied",
        "invalid password: too short",
        "The password is required",
        "Password:\nERROR login failed",
        "Password:\nUsername: ada",
        "You need a name, password, and address.\nThen, sign in.",
        "| Setting | Value |\n|---|---|\n| token | none |\n| host | db1 |",
        "Change your password to continue",
        "see test_that_the_order_is_kept_when_2_Threads_write",
    ],
)
def test_what_only_speaks_of_a_secret_is_left_alone(text):
    assert mask_secrets(text) == text


def test_only_the_secret_goes():
    assert (
        mask_secrets("site,password,port\nshop,plum,80") == "site,password,port\nshop,[secret],80"
    )
    said = "The password is plum tree and the gate is green"
    assert mask_secrets(said) == "The password is [secret] and the gate is green"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "site,password\nshop,hunter\n"),
        (
            "a.csv",
            "time,password,ms\n"
            + "".join(f"2027-03-01 0{n}:00,hunter{n % 2},{n}\n" for n in range(9)),
        ),
        (
            "a.html",
            "<table><tr><th>Site<th>Password</tr><tr><td>shop</td><td>hunter</td></tr></table>",
        ),
        ("a.html", "<p>Password:</p><p>hunter</p>"),
        ("a.log", "Password:\nhunter\n"),
    ],
)
def test_a_secret_under_its_label_is_stored_nowhere(world, name, text):
    world.agent.settle()
    world.write(name, text)
    world.run(minutes=2)
    assert b"hunter" not in world.stored_bytes()


def test_a_watch_sees_an_error_that_speaks_of_a_token(world):
    world.agent.say("Tell me when app.log mentions token: connection refused")
    assert world.logs("INFO failed to refresh token: connection refused")
