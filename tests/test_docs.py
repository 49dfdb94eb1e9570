"""The reference page for settings is generated. To rewrite it, run this file as a script."""

import re
from pathlib import Path

from orrin import Settings
from orrin.surfaces.cli.table import COMMANDS

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "configuration.md"
HEADER = "| Setting | Default | Meaning |\n|---|---|---|\n"


def with_current_table(page):
    def shown(default):
        text = str(default).lower() if isinstance(default, bool) else default
        return "" if default is None else f"`{text}`"

    rows = (
        f"| `{name}` | {shown(field.default)} | {field.description} |\n"
        for name, field in Settings.model_fields.items()
    )
    return page.partition(HEADER)[0] + HEADER + "".join(rows)


def test_the_settings_page_is_current():
    assert PAGE.read_text() == with_current_table(PAGE.read_text())


def test_links_between_pages_lead_somewhere():
    for page in (*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")):
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            other = page.parent / target if target else page
            assert other.exists(), f"{page.name} links to {target}"
            assert not anchor or anchor in anchors(other), f"{page.name} links to #{anchor}"


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_page_is_in_its_index():
    for folder in ("docs", "docs/reference", "docs/benchmarks"):
        index = ROOT / ("" if folder == "docs" else folder) / "README.md"
        targets = re.findall(r"\]\(([^)#]+)", index.read_text())
        listed = {index.parent / target for target in targets}
        assert set((ROOT / folder).glob("*.md")) - listed - {index} == set()


def test_the_manual_names_every_command():
    page = (ROOT / "docs" / "running.md").read_text()
    assert set(COMMANDS) <= set(re.findall(r"`(?:orrin )?([\w-]+)", page))


if __name__ == "__main__":
    PAGE.write_text(with_current_table(PAGE.read_text()))
