"""The pages, and the two files that they take from libraries."""

from functools import cache

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, Response
from jinja2 import Environment, PackageLoader, StrictUndefined

import bivar
from bivar.api.practice import KINDS
from bivar.api.solve import GIVENS
from bivar.show.renderers.html import stylesheet
from bivar.web import limits
from bivar.web.examples import examples

PAGES = {"/": "analyse", "/solve": "solve", "/simulate": "simulate", "/practice": "practice"}

router = APIRouter(include_in_schema=False)
_templates = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined
)
_templates.globals |= {
    "pages": PAGES,
    "limits": limits,
    "titles": GIVENS,
    "kinds": KINDS,
    "version": bivar.__version__,
}


@cache
def chart_bundle() -> bytes:
    """Vega and Vega-Lite as one script. It takes over a second to build."""
    import vl_convert

    return vl_convert.javascript_bundle().encode()  # type: ignore[call-arg]


@router.get("/vega.js")
def vega() -> Response:
    kept = {"Cache-Control": "max-age=86400"}
    return Response(chart_bundle(), media_type="text/javascript", headers=kept)


@router.get("/document.css")
def document_css() -> Response:
    return Response(stylesheet(), media_type="text/css")


def _add_page(path: str, name: str) -> None:
    @router.get(path)
    def page() -> HTMLResponse:
        template = _templates.get_template(f"{name}.html")
        return HTMLResponse(template.render(page=name, examples=examples()))


for _path, _name in PAGES.items():
    _add_page(_path, _name)
