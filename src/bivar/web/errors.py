"""Every refusal is one message, with the field that it belongs beside."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException

from bivar.core.errors import BivarError
from bivar.show.escaping import printable
from bivar.web.controls import advised_option, in_page_terms


class Refusal(BaseModel):
    """What is wrong, the field at fault and, for a cell, its position from 0 and its column."""

    error: str
    field: str | None = None
    position: int | None = None
    column: str | None = None
    option: str | None = Field(None, description="The reading option that may settle it.")


class FieldError(BivarError):
    """Bad input in a known field."""

    def __init__(
        self, message: str, field: str, position: int | None = None, column: str | None = None
    ) -> None:
        super().__init__(message)
        self.place = {"field": field, "position": position, "column": column}


@contextmanager
def blaming(field: str) -> Iterator[None]:
    """Put the library's errors down to a field, unless they name one already."""
    try:
        yield
    except FieldError:
        raise
    except BivarError as error:
        raise FieldError(str(error), field) from None


def refusal(status: int, message: str, **place: Any) -> Response:
    """A Refusal as a response."""
    body = Refusal(error=printable(in_page_terms(message)), option=advised_option(message), **place)
    return Response(json.dumps(body.model_dump()), status, media_type="application/json")


def handle_errors(app: FastAPI) -> None:
    """Answer bad input, bad requests and bad addresses in the same form."""

    @app.exception_handler(BivarError)
    async def bad_input(_: Request, error: BivarError) -> Response:
        return refusal(422, str(error), **getattr(error, "place", {}))

    @app.exception_handler(RequestValidationError)
    async def bad_request(_: Request, error: RequestValidationError) -> Response:
        first = error.errors()[0]
        names = [part[:60] for part in first["loc"] if isinstance(part, str)]
        return refusal(422, f"{names[-1]}: {first['msg']}.", field=names[-1])

    @app.exception_handler(HTTPException)
    async def bad_address(_: Request, error: HTTPException) -> Response:
        return refusal(error.status_code, error.detail)
