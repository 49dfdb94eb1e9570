"""The page in real Chromium, against a real daemon."""

import re
import socket
import subprocess
import sys

import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.live import eventually

ROOMS = (
    "Now",
    "Incidents",
    "Checks",
    "Sources",
    "Brain",
    "Cognition",
    "Goals",
    "Memory",
    "Learning",
    "Skills",
    "Timeline",
    "Settings",
)
MARKUP = "<img src=x onerror=alert(1)>"

expect.set_options(timeout=30_000)


@pytest.fixture
def page(page):
    """No journey may raise in the page, or break its content security policy."""
    problems = []
    page.on("pageerror", lambda error: problems.append(error.message))
    page.on("console", lambda said: "Policy" in said.text and problems.append(said.text))
    yield page
    assert problems == []


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "watched" / "app.log"
    path.parent.mkdir()
    path.touch()
    return path


def visit(page, daemon):
    page.goto(daemon.link)
    expect(page.get_by_role("status")).to_have_text("Live")


def enter(page, room):
    page.get_by_role("navigation", name="Rooms").get_by_role("link", name=room).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(room)
    expect(page.locator("#room")).to_have_attribute("aria-busy", "false")


def type_in(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def shows(page, text):
    expect(page.locator("#room")).to_contain_text(text)


def assert_sound(page, width):
    found = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    expect(page.locator("main img")).to_have_count(0)


def test_a_first_run_leads_to_an_answer(shell, page, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "lease.md").write_text("The lease ends on 30 September.")
    daemon = shell.start()
    visit(page, daemon)
    assert daemon.token not in page.url + daemon.screen()
    type_in(page, "Folder or file", str(tmp_path / "nots"))
    shows(page, "does not exist yet")
    type_in(page, "Folder or file", str(tmp_path / "notes"))
    shows(page, "Now ask it something")
    type_in(page, "Message", "When does the lease end?")
    expect(page.get_by_role("log")).to_contain_text("30 September")
    expect(page.get_by_role("log")).to_contain_text("from lease.md")
    page.get_by_role("button", name="Good answer").click()
    expect(page.get_by_text("Rated as a good answer.")).to_be_visible()
    page.get_by_role("log").get_by_role("link", name="Why").click()
    shows(page, "user input")
    shows(page, "you rated the reply useful")


def test_a_notice_is_rated_explained_and_snoozed(shell, page, log):
    visit(page, shell.start("--watch", log))
    page.get_by_label("Message", exact=True).fill("half a thought")
    log.write_text("ERROR disk on fire\n")
    notices = page.locator(".notices")
    notices.get_by_role("button", name="Not useful").press("Enter")
    expect(notices.get_by_role("button", name="Not useful", pressed=True)).to_be_focused()
    expect(page.get_by_label("Message", exact=True)).to_have_value("half a thought")
    page.keyboard.press("Enter")
    expect(notices.get_by_role("button", pressed=True)).to_have_count(0)
    press(notices, "Not useful")
    press(notices, "Snooze")
    type_in(page, "Until", "every day at 9am")
    expect(page.get_by_role("dialog")).to_contain_text("not a repeating one")
    type_in(page, "Until", "in 2 hours")
    expect(page.locator("#toast")).to_contain_text("Snoozed until")
    expect(notices).to_contain_text("snoozed until")
    notices.get_by_role("link", name="Why").click()
    expect(page.locator(".lead")).to_contain_text("Told you because")
    shows(page, "exploration: a bonus for")
    expect(page.locator(".picture h2")).to_have_count(6)
    expect(page.locator(".picture .stack")).not_to_have_count(0)
    shows(page, "you rated notice 1 not useful")
    enter(page, "Learning")
    shows(page, "because you rated notice 1 not useful")
    enter(page, "Goals")
    shows(page, "disk on fire")


def test_goals_are_set_and_cancelled_and_memories_forgotten(shell, page):
    daemon = shell.start()
    daemon.say("My locker code is zq81")
    daemon.say("The spare key is under the mat")
    visit(page, daemon)
    enter(page, "Timeline")
    type_in(page, "Search decisions", "LOCKER")
    expect(page.locator("#room .rows > li")).to_have_count(1)
    page.goto(f"{daemon.url}/#/timeline?before=9")
    expect(page.get_by_role("heading", name="Up to")).to_be_visible()
    enter(page, "Goals")
    page.get_by_label("Of what").fill("to call the bank")
    type_in(page, "When", "in 3 hours")
    press(page, "Change time")
    type_in(page, "New time", "tomorrow at 4:20pm")
    expect(page.locator(".headline")).to_contain_text("16:20")
    press(page, "Cancel")
    press(page.get_by_role("dialog"), "Cancel the goal")
    shows(page, "No open goals")
    page.get_by_role("link", name="Closed").click()
    shows(page, "cancelled by you")

    enter(page, "Memory")
    type_in(page, "Search memories", "locker")
    expect(page.locator("#room")).not_to_contain_text("spare key")
    page.get_by_role("link", name="Why").click()
    shows(page, "Later credit")
    page.go_back()
    expect(page.locator("mark")).to_have_text("locker")
    press(page, "Forget")
    press(page.get_by_role("dialog"), "Forget")
    shows(page, "No memory matches")
    assert daemon.get("status")["memories"] == 1


def test_what_is_forgotten_from_elsewhere_leaves_the_search_results(shell, page):
    daemon = shell.start()
    daemon.say("My locker code is zq81")
    daemon.say("The spare key is under the mat")
    visit(page, daemon)
    enter(page, "Memory")
    type_in(page, "Search memories", "locker")
    expect(page.locator("#room")).not_to_contain_text("spare key")
    shows(page, "zq81")
    daemon.http.post("/api/forget", json={"what": "zq81"}).raise_for_status()
    shows(page, "No memory matches")
    for room in ROOMS:
        enter(page, room)
        assert "zq81" not in page.content()
    assert "zq81" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")


def test_no_typing_is_lost(shell, page):
    visit(page, shell.start())
    box, waiting = page.get_by_label("Message", exact=True), []
    page.route("**/api/say", lambda route: waiting.append(route))

    def sent():
        return eventually(lambda: page.wait_for_timeout(10) or (waiting and waiting.pop()))

    type_in(page, "Message", "The spare key is under the mat")
    page.keyboard.type("The bins")
    sent().continue_()
    expect(page.get_by_role("log")).to_contain_text("under the mat")
    enter(page, "Brain")
    enter(page, "Now")
    expect(box).to_have_value("The bins")
    box.press("Enter")
    sent().abort()
    shows(page, "not answering")
    expect(box).to_have_value("The bins")


def test_older_turns_are_reachable_and_a_reply_comes_into_view(shell, page):
    daemon = shell.start()
    for number in range(22):
        daemon.say(f"Remember that box {number} holds books")
    visit(page, daemon)
    press(page, "Earlier messages")
    page.get_by_role("log").get_by_text("box 0 holds").first.scroll_into_view_if_needed()
    type_in(page, "Message", "Remind me in 1 minute to stretch")
    expect(page.locator(".reply").last).to_contain_text("stretch")
    expect(page.locator(".reply").last).to_be_in_viewport()
    page.get_by_text("Lists (0)").click()
    press(page, "Add an item")
    type_in(page, "Item", "buy stamps")
    press(page, "Done: buy stamps")
    shows(page, "Your lists are empty")


def test_an_outage_is_followed_from_discovery_to_its_remedy(shell, page, tmp_path):
    (site := tmp_path / "site").mkdir()
    (site / "up").touch()
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = str(spare.getsockname()[1])  # discovery passes over a port that nobody chose
    serve = [sys.executable, "-m", "http.server", port, "--bind=127.0.0.1", f"--directory={site}"]
    with subprocess.Popen(serve, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            eventually(psutil.Process(server.pid).net_connections)
            visit(page, shell.start())
            shows(page, "All is well")
            page.get_by_role("button", name=re.compile(f"^Check .*:{port}$")).click()
            add_edit_and_pause_a_check(page, f"http://127.0.0.1:{port}/up")
            declare_a_remedy(page, site / "up")
            (site / "up").unlink()
            answer_the_incident(page)
            assert (site / "up").exists()
        finally:
            server.terminate()


def add_edit_and_pause_a_check(page, address):
    enter(page, "Checks")
    shows(page, "1 up")
    page.get_by_label("Name", exact=True).fill(MARKUP)
    type_in(page, "What to check", address)
    page.get_by_role("link", name=MARKUP).press("Enter")
    expect(page.get_by_role("img", name=re.compile(r"tr(y|ies) passed"))).to_have_count(1)
    page.get_by_role("button", name="Edit").press("Enter")
    type_in(page, "Every", "5 seconds")
    shows(page, "every 5 seconds")
    expect(page.get_by_role("button", name="Edit")).to_be_focused()
    press(page, "Pause")
    press(page, "Resume")
    shows(page, "Try now")


def declare_a_remedy(page, file):
    enter(page, "Incidents")
    press(page, "Declare")
    page.get_by_label("Name", exact=True).fill("put-back")
    page.get_by_label("The program").fill(f"touch\n{file}")
    type_in(page, "For the check or log", MARKUP)
    shows(page, "put-back")


def answer_the_incident(page):
    enter(page, "Now")
    shows(page, "1 open incident")
    page.locator(".state").get_by_role("link", name="is down").press("Enter")
    shows(page, "Shall I run put-back?")
    tooltip = "globalThis.Chart?.getChart(document.querySelector('canvas'))?.tooltip.body"
    eventually(lambda: page.locator("canvas").hover() or page.evaluate(tooltip))
    for scheme, width in (("light", 1280), ("dark", 360)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        assert_sound(page, width)
    press(page, "Acknowledge")
    shows(page, "acknowledged")
    page.get_by_role("button", name="Approve").press("Enter")
    shows(page, "put-back: ran")
    press(page, "Mute")
    type_in(page, "For", "2 hours")
    enter(page, "Incidents")
    shows(page, f"All notices from {MARKUP}")
    press(page, "Lift")
    shows(page, "Nothing is muted")


def test_focus_and_place_survive_updates_and_tabs(shell, page):
    daemon = shell.start()
    daemon.say("Hello")
    page.set_viewport_size({"width": 360, "height": 640})
    visit(page, daemon)
    enter(page, "Timeline")
    today = page.locator(".days a").last
    label = today.get_attribute("aria-label")
    today.focus()
    daemon.say("Hello again")
    expect(today).not_to_have_attribute("aria-label", label)
    expect(today).to_be_focused()
    enter(page, "Brain")
    page.get_by_role("link", name="10 minutes").click()
    expect(page.get_by_role("link", name="10 minutes")).to_have_attribute("aria-current", "true")
    expect(page.locator("#room")).to_have_attribute("aria-busy", "false")
    expect(page.get_by_role("heading", name="Over time")).to_be_in_viewport()


def test_a_mention_needs_no_log_named_and_a_channel_is_removed_only_on_purpose(shell, page, log):
    daemon = shell.start("--watch", log)
    visit(page, daemon)
    enter(page, "Goals")
    page.get_by_label("Kind").select_option("mention")
    type_in(page, "Phrase", "timed out")
    expect(page.locator(".headline")).to_contain_text("timed out")
    enter(page, "Settings")
    type_in(page, "Apprise URL, or “desktop”", f"json://{daemon.url.removeprefix('http://')}")
    press(page, "Remove")
    expect(page.get_by_role("button", name="Back")).to_be_focused()
    press(page.get_by_role("dialog"), "Remove")
    shows(page, "No channels")


def test_a_page_from_before_an_upgrade_reloads_itself(shell, page):
    daemon = shell.start()
    visit(page, daemon)
    page.route("**/js/main.js", lambda route: route.fulfill(status=404), times=1)
    with page.expect_event("load"):
        daemon.http.post("/api/restart")
    expect(page.get_by_role("status")).to_have_text("Live")


def test_a_setting_takes_effect_by_a_restart_that_the_page_outlives(shell, page):
    visit(page, shell.start())
    enter(page, "Settings")
    shows(page, "set by ORRIN_EMBEDDINGS")
    page.get_by_role("switch", name="Ignition gate").click()
    expect(page.get_by_role("switch", name="Ignition gate")).not_to_be_checked()
    type_in(page, "Time zone", "Asia/Tokyo")
    expect(page.get_by_text("after a restart")).to_have_count(2)
    press(page, "Restart now")
    expect(page.get_by_role("status")).to_have_text("Reconnecting…")
    shows(page, "running in Asia/Tokyo")
    expect(page.get_by_role("status")).to_have_text("Live")
    enter(page, "Cognition")
    shows(page, "gate off")


def test_it_says_when_signed_out_or_away_or_lost(shell, page, log):
    daemon = shell.start("--watch", log)
    page.goto(daemon.url)
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
    log.write_text("ERROR disk on fire\n")
    eventually(lambda: daemon.get("notices"))
    page.evaluate("localStorage.setItem('seen', new Date(Date.now() - 3600e3).toISOString())")
    visit(page, daemon)
    shows(page, "While you were away")
    shows(page, "1 notice")
    press(page, "Dismiss")
    expect(page.get_by_text("While you were away")).to_have_count(0)
    page.goto(f"{daemon.url}/#token=wrong")
    expect(page.locator("#toast")).to_contain_text("not accepted")
    page.reload()
    shows(page, "disk on fire")
    page.goto(f"{daemon.url}/#/decision/999")
    expect(page.get_by_role("alert")).to_have_text("There is no decision 999")
    page.goto(f"{daemon.url}/#/timeline?until=soon")
    expect(page.locator("#failure")).to_contain_text("valid date")


def test_a_tab_in_the_background_counts_new_notices(shell, page, log):
    def set_hidden(hidden):
        page.evaluate(
            """(value) => {
                Object.defineProperty(document, "hidden", { value, configurable: true });
                document.dispatchEvent(new Event("visibilitychange"));
            }""",
            hidden,
        )

    daemon = shell.start("--watch", log)
    page.clock.install()
    visit(page, daemon)
    enter(page, "Now")
    set_hidden(True)
    log.write_text("ERROR disk on fire\n")
    eventually(lambda: daemon.get("notices"))
    page.clock.run_for(30_000)
    expect(page).to_have_title("(1) Now · Orrin")
    set_hidden(False)
    shows(page, "disk on fire")
    expect(page).to_have_title("Now · Orrin")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_every_room_is_accessible_fits_and_shows_markup_as_text(shell, page, log, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    daemon = shell.start("--watch", log.parent)
    (log.parent / f"{MARKUP}.md").write_text("Some notes.")
    log.write_text(f"ERROR cannot render {MARKUP} {'x' * 150}\n")
    (notice,) = eventually(lambda: daemon.get("notices"))
    daemon.http.put(f"/api/notices/{notice['id']}/rating", json={"useful": True})
    daemon.say(f"Remind me in 2 hours to fix {MARKUP}")
    job = {"target": "dump", "kind": "job", "name": MARKUP}
    daemon.http.post("/api/checks", json=job).raise_for_status()
    visit(page, daemon)
    for text in (f"{MARKUP}.md", f"cannot render {MARKUP}", f"to fix {MARKUP}"):
        shows(page, text)

    for room in ROOMS:
        enter(page, room)
        assert_sound(page, width)
    page.goto(f"{daemon.url}/#/decision/{notice['decision']}")
    page.get_by_text("The numbers").click()
    assert_sound(page, width)
