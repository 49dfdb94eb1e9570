import json
import shlex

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
        "docker login -u a -p hunter",
        "Command 'helm registry login -u a -p hunter' returned non-zero exit status 1",
        "jdbc:oracle:thin:scott/hunter@db",
        "['pg_dump', '--password=a hunter', 'shop']",
        "curl -u 'ada:a hunter' localhost",
        "smbclient -U 'HOME/ana%hunter' //nas/a",
        '<property name="password"><value>hunter</value></property>',
        "Bank: password - hunter",
        "sqlplus -S scott/hunter@db",
        "POST /in?user[password]=hunter",
        "POST /in?user%5Bpassword%5D=hunter",
        "GET /in?next=%2Fa%3Ftoken%3Dhunter",
        "GET /in?next=%252Fa%253Ftoken%253Dhunter",
        "GET /in?db=postgres%3A%2F%2Fapp%3Ahunter%40db",
        "GET /in?q=%7B%22password%22%3A%20%22hunter%22%7D",
        "curl localhost \\\n  -u ada:hunter",
        "- name: DB_PASSWORD\n  value: hunter",
        '  - name: "API_TOKEN"\r\n    value: "a hunter"',
        "- name: DB_PASSWORD\n  value: |\n    plum\n    hunter",
        "- value: hunter\n  name: DB_PASSWORD",
        '{"name":"DB_PASSWORD","value":"hunter"}',
        "ParameterKey=DBPassword,ParameterValue=hunter",
        "define('DB_PASSWORD', 'hunter');",
        "define( 'DB_PASSWORD', 'hunter' );",
        'props.setProperty("db.password", "hunter")',
        'os.environ["DB_PASSWORD"] = "hunter"',
        '<property name="password" value="hunter"/>',
        '<add value="hunter" key="ApiKey"/>',
        '<input name="password" type="hidden" value="hunter">',
        '<entry key="db.password">hunter</entry>',
        "<name>db.password</name>\n<value>hunter</value>",
        "password: |\n  hunter",
        "db:\n  api_key: >-\n    plum\n    hunter\n  port: 80",
        "Password - hunter",
        "Router password \u2013 plum hunter",
        "Wifi: CabinNet / pw hunter",
        "Wifi: CabinNet / pw hunter22 upstairs",
        "Wifi CabinNet, password hunter",
        "Recovery phrase: about cable dove eagle fog giant hill ice jar kite lamp hunter",
        "Wallet seed:\nabout cable dove eagle fog giant\nhill ice jar kite lamp hunter",
        "Seed words\n" + "".join(f"{n}. hunter\n" for n in range(1, 25)),
        "Passwort: hunter",
        "WLAN-Passwort: plum hunter",
        "Das Passwort ist hunter2",
        "Mot de passe : hunter",
        "Contraseña del wifi: hunter",
        "Пароль: hunter",
        "密码\uff1ahunter",
        "Seite;Kennwort\nshop;hunter",
        "Driver=x;UID=ada;PWD=hunter;",
        "MYSQL_PWD=/hunter",
        "could not set password: hunter2 rejected",
        "could not set password: hunter is too short",
        "cannot log in with password: hunter rejected",
        "failed to set password: plum hunter lantern",
        "ERROR could not verify password: correct hunter battery staple",
        "reset password: hunter",
        "invalid token: hunter9Kd8",
        "token: hunter",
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
        "could not get password: inappropriate ioctl for device",
        "ERROR failed to hash the password: bcrypt cost out of range",
        "error reading password: EOF",
        "reset password: SMTP server down",
        "change password: upstream gateway timed out",
        "password: ECONNRESET",
        "Unexpected token: punc",
        "Unexpected token: '}'",
        "token: ECONNREFUSED",
        "refresh token: TimeoutError",
        "Pass: 42, Fail: 3",
        "PASS=1042 FAIL=3",
        '{"pass": 1042, "fail": 3}',
        "PWD=/home/ana/shop",
        '{"PWD": "/home/ana/shop"}',
        "DB_PASSWORD_FILE=/run/secrets/db",
        "Reset password - Shop",
        "Password - in the safe",
        "Password manager",
        "Recovery phrase: kept inside the blue box under the stairs next door with Ana",
        "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {}",
        "- name: DB_HOST\n  value: db1",
        "docker run -p 80:80 mysql",
        "login failed for: ssh -p 22 box",
        "PASSWORD_MIN_LENGTH=12",
        "rpc://TheNameOfSomeLongService@10.0.0.1:80",
        "docker login && docker run -p 80:80 shop",
        "['mysql', '-p', 'shop']",
        "['docker', 'login', '--password-stdin', 'example.org']",
        "GET /in?next=%2Fa%3Fpage%3D2",
    ],
)
def test_what_only_speaks_of_a_secret_is_left_alone(text):
    assert mask_secrets(text) == text


@pytest.mark.parametrize(
    "written",
    [shlex.join, repr, json.dumps, lambda words: json.dumps(json.dumps(words, separators=",:"))],
)
@pytest.mark.parametrize(
    "command",
    [
        "pg_dump --password {} shop",
        "tool --db-api-key {} -v",
        "docker login -u a -p {} example.org",
        "sshpass -p {} ssh -p 22 box",
        "mysql -u root -p{} shop",
        "redis-cli -a {} ping",
        "curl -u ada:{} localhost",
        "smbclient -U ana%{} //nas/a",
    ],
)
def test_a_command_loses_its_password_however_it_is_written(written, command):
    def failure(password):
        return f"Command '{written(command.format(password).split())}' returned 1"

    assert mask_secrets(failure("Hunter2xyz")) == failure("MASK").replace("MASK", "[secret]")


def test_only_the_secret_goes():
    assert mask_secrets("a:\n  token: |\n    x\n  b: 1") == "a:\n  token: [secret]\n\n  b: 1"
    assert mask_secrets("?a=%3Ftoken%3Dx%26b%3D1&c=2") == "?a=%3Ftoken%3D[secret]%26b%3D1&c=2"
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
        ("a.log", "password: |\n  hunter\n"),
        ("a.md", "password: |\n  hunter\n"),
        ("a.md", "env:\n- name: DB_PASSWORD\n  value: hunter\n"),
        ("a.txt", "env:\n- name: DB_PASSWORD\n  value: hunter\n"),
        ("a.md", "Seed words:\n\n" + "".join(f"{n}. hunter\n" for n in range(1, 13))),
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


@pytest.mark.parametrize(
    ("label", "value"), [("- name: DB_PASSWORD", "  value: hunter"), ("Password:", "hunter")]
)
def test_a_secret_whose_label_came_in_an_earlier_read_is_stored_nowhere(world, label, value):
    world.agent.say("Tell me when app.log mentions unt")
    for line in ("ERROR bad manifest", label, value):
        with world.log.open("a") as file:
            file.write(f"{line}\n")
        world.run(seconds=1)
    world.run(minutes=2)
    assert b"hunter" not in world.stored_bytes()
