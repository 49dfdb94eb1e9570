"""The LLM's cards in real Chromium, against a real daemon."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.providers import citing

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_provider_is_chosen_tested_used_and_accounted_for(shell, page, provider, tmp_path):
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def shows(text, where="#room"):
        expect(page.locator(where)).to_contain_text(text, timeout=60_000)

    problems = []
    page.on("pageerror", lambda error: problems.append(error.message))
    (tmp_path / "notes").mkdir()
    daemon = shell.start("--watch", tmp_path / "notes")
    page.goto(daemon.link)
    page.get_by_role("navigation", name="Rooms").get_by_role("link", name="Settings").click()
    press("Choose a provider")
    page.get_by_role("combobox", name="Provider").select_option("compatible")
    press("Use it")
    shows("needs a base URL", "dialog")
    page.get_by_label("Base URL").fill(provider.url)
    press("Use it")
    press("Test connection")
    shows("default replied", "#toast")

    press("Paste a key")
    page.get_by_label("Key", exact=True).fill("pasted-here")
    press("Keep")
    shows("ORRIN_LLM_API_KEY", "dialog")
    press("Back")
    page.get_by_label("Tokens a day").fill("9000")
    press("Save budget")
    shows("Saved.", "#toast")
    page.get_by_role("switch", name="Local-only").click()
    expect(page.get_by_role("switch", name="Local-only")).to_be_checked(timeout=60_000)
    report = daemon.get("llm")
    assert (report["budget"], report["local_only"]) == (9000, [str(tmp_path / "notes")])

    daemon.say(f"My dentist is Dr Lind {MARKUP}.")
    provider.say(citing("Lind", "Your dentist is Dr Lind"))
    decision = daemon.say("Who is my dentist?")["decision"]
    page.get_by_text("What was sent").click()
    shows(MARKUP)
    press("Not useful")
    shows("Rated.", "#toast")
    assert -1 in [each["amount"] for each in daemon.get(f"why?decision={decision}")["credits"]]
    assert Axe().run(page).violations_count == 0

    page.get_by_role("navigation", name="Rooms").get_by_role("link", name="Cognition").click()
    shows("2 LLM calls")
    shows("answer11004020", "#table-Tokens-by-day-and-caller")
    assert problems == []
