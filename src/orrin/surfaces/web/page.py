"""The page's own files, which hold no data."""

from hashlib import blake2b
from importlib.resources import files
from pathlib import Path
from string import Template

from fastapi import FastAPI
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

ASSETS = "/assets"
"""A browser may keep what is under it for good, since the address changes with the content."""

_FOLDER = Path(__file__).with_name("static")
_LIBRARIES = Path(str(files("chartkick") / "django" / "static" / "chartkick"))
"""It holds Chart.js, bundled with an adapter for dates."""


def add_page(app: FastAPI) -> None:
    own = sorted(file for file in _FOLDER.rglob("*") if file.is_file())
    contents = map(Path.read_bytes, [*own, _LIBRARIES / "Chart.bundle.js"])
    edition = blake2b(b"".join(contents), digest_size=6).hexdigest()
    assets = f"{ASSETS}/{edition}"
    # Named up front, the modules load together and not one import after another.
    preloads = "".join(
        f'<link rel="modulepreload" href="{assets}/{file.relative_to(_FOLDER).as_posix()}">'
        for file in own
        if file.suffix == ".js"
    )
    template = Template((_FOLDER / "index.html").read_text(encoding="utf-8"))
    html = template.substitute(assets=assets, preloads=preloads)

    @app.get("/", include_in_schema=False)
    async def index() -> HTMLResponse:
        return HTMLResponse(html)

    app.mount(f"{assets}/lib", StaticFiles(directory=_LIBRARIES))
    app.mount(assets, StaticFiles(directory=_FOLDER))
