"""The browser's carrier: the table of requests, called from a web worker under Pyodide."""

import json
import sys

from pydantic import ValidationError

from bivar.web import pictures
from bivar.web.errors import Refusal, explain_invalid
from bivar.web.replies import Reply, answer, refuse
from bivar.web.routes import ROUTES

_NEEDS_MORE = (
    "That is more than bivar can do in a browser. Save the data as a smaller CSV file or "
    "workbook, or install bivar."
)

if sys.platform == "emscripten":
    sys.modules["vl_convert"] = pictures


def receive(path: str, text: str) -> Reply:
    """Answer a request whose body is JSON, as the server would."""
    route = ROUTES[path]
    if len(text.encode(errors="replace")) > route.max_bytes:
        return Reply(413, b"")
    try:
        body = route.body.model_validate(json.loads(text))
    except ValidationError as error:
        return refuse(explain_invalid(error.errors()[0]))
    try:
        return answer(route, body)
    except (ModuleNotFoundError, MemoryError) as error:  # Such as Polars, for a Parquet file.
        print(f"{path}: {error!r}", file=sys.stderr)
        return refuse(Refusal(error=_NEEDS_MORE, code="needs_install"))
