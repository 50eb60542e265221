"""The page, its files and the operator's routes."""

import gzip
import re

import pytest

from tests.support.raw import fetch


async def script_of(service):
    page = await fetch(service.url, "/")
    return re.search(r"/assets/main-\w+\.js", page.body.decode())[0]


async def test_every_screen_gets_the_page_and_any_other_address_gets_it_as_a_404(serve):
    service = await serve()
    for path in ("/", "/r/BCDFG", "/w/BCDFG", "/d/X?a=b", "/daily/2027-01-31", "/replay/X/", "/no"):
        page = await fetch(service.url, path)
        assert page.status == (404 if path == "/no" else 200)
        assert page.headers["Content-Type"] == "text/html; charset=utf-8"
        assert page.headers["Cache-Control"] == "no-cache"
        assert b"/assets/main-" in page.body
        assert b"{{" not in page.body


async def test_the_policy_allows_nothing_but_the_site_itself(serve):
    service = await serve()
    page = await fetch(service.url, "/", {"Host": "sets.example:8000"})
    rules = [rule.split() for rule in page.headers["Content-Security-Policy"].split(";")]
    assert ["default-src", "'none'"] in rules
    assert ["frame-ancestors", "'none'"] in rules
    sources = {source for _, *sources in rules for source in sources}
    assert sources == {"'none'", "'self'", "ws://sets.example:8000", "wss://sets.example:8000"}
    assert page.headers["X-Content-Type-Options"] == "nosniff"
    assert page.headers["Referrer-Policy"] == "no-referrer"
    assert "Set-Cookie" not in page.headers


async def test_nothing_from_a_request_is_written_into_the_page(serve):
    service = await serve()
    page = await fetch(service.url, '/r/"><marquee>', {"Host": 'x; marquee *"><marquee>'})
    assert "marquee" not in page.body.decode() + str(page.headers)


async def test_files_are_compressed_as_the_client_allows(serve):
    service = await serve()
    script = await script_of(service)
    offers = {"": None, "gzip": "gzip", "gzip, br": "br", "br;q=0, GZIP;q=0.5": "gzip", "x": None}
    bodies = {}
    for offer, coding in offers.items():
        reply = await fetch(service.url, script, {"Accept-Encoding": offer})
        assert reply.headers.get("Content-Encoding") == coding
        assert reply.headers["Vary"] == "Accept-Encoding"
        assert int(reply.headers["Content-Length"]) == len(reply.body)
        bodies[coding] = reply.body
    assert gzip.decompress(bodies["gzip"]) == bodies[None]
    page = await fetch(service.url, "/", {"Accept-Encoding": "gzip"})
    assert gzip.decompress(page.body) == (await fetch(service.url, "/")).body


async def test_only_files_named_by_their_contents_are_cached_for_good(serve):
    service = await serve()
    for path, for_good in ((await script_of(service), True), ("/icon.svg", False)):
        reply = await fetch(service.url, path)
        assert reply.status == 200
        assert ("immutable" in reply.headers["Cache-Control"]) == for_good
        again = await fetch(service.url, path, {"If-None-Match": reply.headers["ETag"]})
        assert (again.status, again.body) == (304, b"")
        assert (await fetch(service.url, path, {"If-None-Match": '"old"'})).body == reply.body
    worker = await fetch(service.url, "/worker.js")
    assert worker.headers["Cache-Control"] == "no-cache"
    assert service.nodes[0].clients.build in worker.body.decode()
    missing = await fetch(service.url, "/assets/main-OLD.js")
    assert (missing.status, missing.headers["Cache-Control"]) == (404, "no-store")


async def test_head_describes_what_get_would_send(serve):
    service = await serve()
    for path in ("/", "/healthz", "/readyz", "/no", await script_of(service)):
        head, get = [await fetch(service.url, path, method=each) for each in ("HEAD", "GET")]
        assert (head.status, head.body) == (get.status, b"")
        assert int(head.headers["Content-Length"]) == len(get.body) > 0
    refused = await fetch(service.url, "/", method="POST")
    assert (refused.status, refused.headers["Allow"]) == (405, "GET, HEAD")


async def test_no_path_reaches_a_file_outside_the_built_client(serve, tmp_path):
    service = await serve()
    (private := tmp_path / "private.txt").write_text("class Client")
    ways_up = ("../", "%2e%2e/", "..%2f", "..\\", "....//", "%252e%252e/", "%00/../")
    paths = [f"/{up}client.py" for up in ways_up] + [f"/assets/{up * 2}client.py" for up in ways_up]
    paths += [str(private), f"/{private}", f"/assets/{'../' * 20}{private}", "/assets/"]
    for path in paths:
        reply = await fetch(service.url, path)
        assert reply.status == 404
        assert b"class Client" not in reply.body


async def test_metrics_are_off_by_default(serve):
    reply = await fetch((await serve()).url, "/metrics", {"Authorization": "Bearer None"})
    assert reply.status == 404
    assert b"--metrics-token" in reply.body


async def test_metrics_need_the_token(serve):
    service = await serve(metrics_token="sesame")
    for offer in ("", "Bearer", "Bearer sesam", "Bearer sésame", "sesame"):
        assert (await fetch(service.url, "/metrics", {"Authorization": offer})).status == 401
    reply = await fetch(service.url, "/metrics", {"Authorization": "Bearer sesame"})
    assert b"\nattribute_match_store_up 1.0\n" in reply.body


async def test_the_bearer_scheme_may_be_in_any_case(serve):
    service = await serve(metrics_token="Sesame")
    for offer, status in (("bearer Sesame", 200), ("BEARER  Sesame", 200), ("bearer sesame", 401)):
        assert (await fetch(service.url, "/metrics", {"Authorization": offer})).status == status


@pytest.mark.parametrize(
    ("forwarded", "scheme"), [("", "http"), ("https", "https"), ("HTTPS, http", "https")]
)
async def test_the_preview_image_has_the_scheme_that_the_visitor_used(serve, forwarded, scheme):
    headers = {"Host": "sets.example", "X-Forwarded-Proto": forwarded}
    page = await fetch((await serve()).url, "/", headers)
    assert f'"og:image" content="{scheme}://sets.example/preview.png"' in page.body.decode()
