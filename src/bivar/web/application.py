"""The app, put together."""

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

import bivar
from bivar.web import analyse, limits, pages, practice, simulate, solve
from bivar.web.errors import Refusal, handle_errors
from bivar.web.guard import Guard


def application(host: str = "127.0.0.1") -> FastAPI:
    """The app for a server that is bound to `host`. It holds no state: each request is whole."""
    app = FastAPI(
        title="bivar",
        version=bivar.__version__,
        summary="Simple linear regression and correlation.",
        docs_url=None,  # These pages load their scripts from another host.
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=limits.OTHER_REQUEST_BYTES,
        responses={
            403: {"model": Refusal, "description": "The Host or Origin is foreign."},
            413: {"description": "The request is too large."},
            422: {"model": Refusal, "description": "The input cannot be used."},
        },
    )
    for part in (pages, analyse, solve, simulate, practice):
        app.include_router(part.router)
    app.mount("/static", StaticFiles(packages=[(__package__, "static")]))
    handle_errors(app)
    app.add_middleware(Guard, host=host)
    return app
