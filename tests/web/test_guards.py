import base64
import gzip
import json
import mimetypes
import re
import subprocess
import sys

import pytest
from fastapi.testclient import TestClient

from bivar import BivarError
from bivar.web import limits
from bivar.web.application import create_app
from bivar.web.routes import ROUTES
from bivar.web.server import find_address, listen
from bivar.web.worker import receive

JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize(
    ("bound", "host", "status"),
    [
        ("127.0.0.1", "localhost:8765", 200),
        ("127.0.0.1", "[::1]:8765", 200),
        ("127.0.0.1", "other.test:8765", 403),
        ("127.0.0.1", "localhost.other.test", 403),
        ("127.0.0.1", "192.0.2.7:8765", 403),
        ("127.0.0.1", "[", 403),
        ("0.0.0.0", "192.0.2.7:8765", 200),
        ("0.0.0.0", "other.test:8765", 403),
        ("school.test", "School.test:8765", 200),
    ],
)
def test_hosts(bound, host, status):
    reply = TestClient(create_app(bound)).get("/document.css", headers={"Host": host})
    assert reply.status_code == status


@pytest.mark.parametrize(
    ("origin", "status"),
    [
        ("http://127.0.0.1:8765", 200),
        ("http://127.0.0.1:9000", 403),
        ("http://other.test", 403),
        ("null", 403),
    ],
)
def test_origins(client, origin, status):
    reply = client.post("/api/simulate/sample", json={}, headers={"Origin": origin})
    assert reply.status_code == status
    assert "access-control-allow-origin" not in reply.headers


def test_pages_allow_no_inline_or_outside_code_and_results_are_not_cached(client):
    policy = client.get("/").headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert client.post("/api/simulate/sample", json={}).headers["cache-control"] == "no-store"


def test_a_path_in_a_request_is_never_read(client, ask, tmp_path):
    (file := tmp_path / "marks.csv").write_text("x,y\n1,71234\n2,5\n3,9\n")
    for data in (str(file), {"text": str(file)}, {"file_name": str(file)}, {"path": str(file)}):
        assert "71234" not in json.dumps(ask("analyse/fit", 422, data=data))
    named = {"file_name": str(file), "text": "x,y\n1,2\n2,4\n"}
    assert ask("analyse/fit", data=named)["values"]["slope"] == 2
    assert client.get("/static/%2e%2e/examples.toml").status_code == 404


def test_large_requests_are_refused_with_or_without_a_declared_length(client):
    body = b" " * (limits.OTHER_REQUEST_BYTES + 1)
    for content in (body, iter([body])):
        assert client.post("/api/solve", content=content, headers=JSON).status_code == 413
    body = b" " * (limits.DATA_REQUEST_BYTES + 1)
    assert client.post("/api/read", content=body, headers=JSON).status_code == 413


def test_too_many_rows_are_refused_even_in_a_small_file(ask):
    file = base64.b64encode(gzip.compress(b"x,y\n" + b"1,2\n" * (limits.ROWS + 1))).decode()
    assert "1,000,000 rows" in ask("read", 422, file=file)["error"]
    assert "1,000,000 rows" in ask("analyse/fit", 422, data={"file": file})["error"]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("sample", {"n": limits.SAMPLE_SIZE + 1}),
        ("sample", {"slope": "NaN"}),
        ("sample", {"seed": -1}),
        ("samples", {"count": limits.SAMPLES + 1}),
        ("own-line", {"points": [[1, 1]] * (limits.DRAGGED_POINTS + 1), "heights": [1, 2]}),
        ("guess", {"round": limits.ROUNDS}),
    ],
)
def test_simulations_are_bounded(ask, path, body):
    assert ask(f"simulate/{path}", 422, **body)["field"] == next(iter(body))


@pytest.mark.parametrize("body", [b"{", b"[" * 100_000, b"\xff", b'{"text": "a\\ud800,b\\n1,2"}'])
def test_malformed_requests_get_a_message(client, body):
    reply = client.post("/api/read", content=body, headers=JSON)
    assert reply.status_code in (400, 422)
    assert reply.json()["error"]


def test_openapi_describes_the_api_and_no_page_needs_another_host(client):
    paths = client.get("/openapi.json").json()["paths"]
    assert {"/api/read", "/api/analyse/fit", "/api/solve", "/api/simulate/sample"} <= set(paths)
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404


def test_a_port_in_use_is_explained(command):
    with listen("127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        assert find_address(taken) == f"http://127.0.0.1:{port}/"
        with pytest.raises(BivarError, match="in use"):
            listen("127.0.0.1", port)
        result = command("app", "--no-browser", "--port", port)
    assert result.code == 2
    assert f"'127.0.0.1', port {port}" in result.err


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"seed": "1.5"}, "“Seed” must be a whole number."),
        ({"seed": 10**12}, "“Seed” must be 999,999,999 or less."),
        ({"level": 2}, "“Confidence” must be below 1."),
    ],
)
def test_a_refused_value_is_explained_alike_by_both_carriers(ask, body, message):
    assert ask("simulate/samples", 422, **body)["error"] == message
    assert json.loads(receive("simulate/samples", json.dumps(body)).content)["error"] == message


def test_the_requests_need_no_web_framework():
    code = "import sys, bivar.web.worker; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"fastapi", "starlette", "jinja2", "polars", "numba"} & set(loaded)


def test_scripts_keep_their_type_whatever_the_system_calls_them(monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    reply = TestClient(create_app(), base_url="http://127.0.0.1").get("/static/theme.js")
    assert reply.headers["content-type"].startswith("text/javascript")


@pytest.mark.parametrize("path", ["", "solve", "simulate", "practice", "solve.html"])
def test_pages_open_at_their_released_addresses_and_link_relatively(client, path):
    reply = client.get(f"/{path}")
    assert reply.status_code == 200
    assert not re.search('(href|src)="/', reply.text)


def test_the_worker_counts_bytes_as_the_server_does():
    text = json.dumps({"text": "é" * (ROUTES["solve"].max_bytes // 2)}, ensure_ascii=False)
    assert receive("solve", text).status == 413
