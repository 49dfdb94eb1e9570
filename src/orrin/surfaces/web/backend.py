"""The server, on a loopback port and a thread of its own."""

import secrets
import socket
import threading
from collections.abc import Callable
from functools import partial
from hashlib import sha256
from importlib.metadata import version
from typing import Annotated

import uvicorn
from fastapi import Body, FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse, Response
from starlette.concurrency import run_in_threadpool
from starlette.types import Receive, Scope, Send

from orrin.agent import Orrin
from orrin.base.errors import InputError, NotFoundError, OrrinError, SkillError
from orrin.base.text.display import printable
from orrin.surfaces.web.guard import Guard
from orrin.surfaces.web.page import add_page
from orrin.surfaces.web.server import QuietServer
from orrin.surfaces.web.stream import Streams

_STATUS: dict[type[Exception], int] = {NotFoundError: 404, InputError: 400, SkillError: 400}


class Backend:
    def __init__(
        self,
        agent: Orrin,
        listener: socket.socket,
        stop: Callable[[], None],
        restart: Callable[[], None] | None = None,
    ) -> None:
        self._token = agent.home.token()
        self._launch_codes: set[str] = set()
        self._streams = Streams(agent)
        self._address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        self.link = f"{self._address}#token={self._token}"
        self._app = self._bare_app(agent)
        self._lacks_routes = True
        self._add_routes = partial(_add_routes, agent, self._streams, stop, restart)
        config = uvicorn.Config(
            Guard(self._serve, self._token),
            lifespan="off",
            ws="none",
            log_level="error",
            proxy_headers=False,
            server_header=False,
            date_header=False,
        )
        self._server = QuietServer(config)
        self._thread = threading.Thread(
            target=self._server.run, args=([listener],), name="backend", daemon=True
        )

    def one_time_link(self) -> str:
        """For places that others can read, such as a browser's command line or a log file."""
        code = secrets.token_urlsafe(32)
        self._launch_codes.add(_hashed(code))
        return f"{self._address}#code={code}"

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._streams.close()
        self._server.stop()
        self._thread.join(0.5)

    async def _serve(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Most routes are imported and built at the first request that may need them."""
        if self._lacks_routes and scope["path"] != "/healthz":
            self._add_routes(self._app)
            self._lacks_routes = False
        await self._app(scope, receive, send)

    def _bare_app(self, agent: Orrin) -> FastAPI:
        app = FastAPI(
            title="Orrin",
            version=version("orrin"),
            openapi_url="/api/openapi.json",
            docs_url=None,
            redoc_url=None,
            description="Every route under /api needs the header `Authorization: Bearer TOKEN`.",
        )
        app.add_exception_handler(OrrinError, _as_response)

        @app.get("/healthz")
        async def health() -> JSONResponse:
            cycling = agent.is_cycling()
            return JSONResponse({"cycling": cycling}, 200 if cycling else 503)

        @app.post("/launch")
        async def launch(code: Annotated[str, Body(embed=True)]) -> str:
            if _hashed(code) not in self._launch_codes:
                raise HTTPException(401, "that link has been used; `orrin open` gives a new one")
            self._launch_codes.remove(_hashed(code))
            return self._token

        @app.get("/metrics", response_class=Response)
        def metrics(request: Request) -> Response:
            """For Prometheus. It needs the token too."""
            from orrin.surfaces.web.metrics import scrape  # most daemons are never scraped

            return scrape(agent, request.headers.get("accept", ""))

        @app.api_route(
            "/ping/{address:path}", methods=["GET", "HEAD", "POST"], include_in_schema=False
        )
        async def ping(address: str, request: Request) -> str:
            """For a script. The address is the secret, and it is good for nothing else."""
            secret, _, ending = address.partition("/")
            output = (await request.body()).decode(errors="replace")
            await run_in_threadpool(agent.checks.ping, secret, ending, output)
            return "OK"

        @app.post("/api/link")
        async def link() -> str:
            return self.one_time_link()

        return app


def _add_routes(
    agent: Orrin,
    streams: Streams,
    stop: Callable[[], None],
    restart: Callable[[], None] | None,
    app: FastAPI,
) -> None:
    from orrin.surfaces.web.operations import operation_routes
    from orrin.surfaces.web.routes import own_routes

    app.include_router(own_routes(agent, streams, stop, restart), prefix="/api")
    app.include_router(operation_routes(agent), prefix="/api")
    add_page(app)


def _hashed(code: str) -> str:
    return sha256(printable(code).encode()).hexdigest()


def _as_response(_request: Request, error: Exception) -> JSONResponse:
    status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 503)
    return JSONResponse({"detail": printable(str(error))}, status)
