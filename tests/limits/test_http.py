"""HTTP connections: what is accepted, keep-alive, pipelining, and the switch to a websocket."""

import asyncio
import errno
import socket
from ipaddress import ip_network

import pytest

from attrmatch_server.transport.http import MAX_HEADERS, MAX_REQUEST_BYTES, MAX_REQUESTS
from tests.support.processes import NginxProcess, ServerProcess
from tests.support.raw import HEALTH_CHECK, UPGRADE_REQUEST, Raw, fetch, framed
from tests.support.service import eventually

COOKIES = "; ".join(f"app{number}={'x' * 2900}" for number in range(20))


@pytest.mark.parametrize(
    "sent",
    [
        pytest.param(
            f"GET /healthz HTTP/1.1\r\nHost: a\r\nCookie: {COOKIES}\r\n\r\n", id="cookies"
        ),
        pytest.param("GET /healthz HTTP/1.1\r\nHost: a\r\nCookie: é\x7f\r\n\r\n", id="odd cookie"),
        pytest.param("GET http://a:8000/healthz?b HTTP/1.1\r\nHost: a\r\n\r\n", id="absolute"),
        pytest.param(
            "GET /healthz HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
            id="chunked",
        ),
        pytest.param("GET /healthz HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\nhi", id="body"),
        pytest.param("GET /healthz HTTP/1.1\r\n\r\n", id="no host"),
        pytest.param(
            "GET /healthz HTTP/1.1\r\n" + "a: b\r\n" * MAX_HEADERS + "\r\n", id="most headers"
        ),
        pytest.param("GET /healthz HTTP/1.1\r\nAccept: */*\r\n\r\n", id="headers but no host"),
        pytest.param(
            "GET /healthz HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: h2c\r\n\r\n",
            id="offering HTTP/2",
        ),
    ],
)
async def test_an_unusual_request_is_served_and_so_is_the_next(serve, sent):
    raw = await (await serve()).raw()
    for _ in range(2):
        raw.writer.write(sent.encode())
        assert (await raw.reply())[::2] == (200, b"ok\n")


async def test_an_absolute_target_names_the_host(serve):
    page = await fetch((await serve()).url, "http://sets.example")
    assert (page.status, b"http://sets.example/preview.png" in page.body) == (200, True)


@pytest.mark.parametrize(
    ("sent", "status"),
    [
        pytest.param(b"\x16\x03\x01\x02\x00\x01\x00", 400, id="tls"),
        pytest.param(b"GET /\xff HTTP/1.1\r\n\r\n", 400, id="not ascii"),
        pytest.param(b"GET / HTTP/1.1\r\nno colon\r\n\r\n", 400, id="bad header"),
        pytest.param(b"GET / HTTP/1.1\r\n folded\r\n\r\n", 400, id="folded onto nothing"),
        pytest.param(b"GET / HTTP/1.1\r\nHost: a\r\nHost: b\r\n\r\n", 400, id="two hosts"),
        pytest.param(
            b"GET / HTTP/1.1\r\nContent-Length: 5\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n",
            400,
            id="two lengths",
        ),
        pytest.param(b"GET /" + b"a" * MAX_REQUEST_BYTES, 431, id="endless"),
        pytest.param(b"GET /" + b"a" * MAX_REQUEST_BYTES + b" HTTP/1.0\r\n\r\n", 431, id="large"),
        pytest.param(
            b"GET / HTTP/1.1\r\nContent-Length: 999999\r\n\r\n" + b"a" * MAX_REQUEST_BYTES,
            431,
            id="large body",
        ),
        pytest.param(
            b"GET / HTTP/1.1\r\n" + b"a: b\r\n" * (MAX_HEADERS + 1), 431, id="many headers"
        ),
        pytest.param(
            b"GET / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n" + b"1\r\na\r\n" * 1000,
            431,
            id="many chunks",
        ),
        pytest.param(b"POST /ws HTTP/1.0\r\nContent-Length: 2\r\n\r\nhi", 405, id="post"),
        pytest.param(b"GET /ws HTTP/1.1\r\n\r\n", 426, id="no upgrade"),
        pytest.param(UPGRADE_REQUEST.replace(b": 13", b": 8"), 400, id="old websocket"),
    ],
)
async def test_a_bad_request_gets_a_reason_and_ends_its_connection(serve, sent, status):
    raw = await (await serve()).raw()
    raw.writer.write(sent)
    reply = await raw.reply()
    assert reply.status == status
    assert reply.body.strip().endswith(b".")
    assert await raw.reader.read() == b""


async def test_responses_without_a_body_leave_the_connection_in_step(serve):
    raw = await (await serve()).raw()
    etag = (await raw.request("/icon.svg", method="HEAD")).headers["ETag"]
    assert (await raw.request("/icon.svg", {"If-None-Match": etag})).status == 304
    assert (await raw.request("/healthz", {"Connection": "close"})).body == b"ok\n"
    assert await raw.reader.read() == b""


async def test_pipelined_requests_are_answered_in_order_up_to_the_limit(serve):
    raw = await (await serve()).raw()
    raw.writer.write((HEALTH_CHECK + b"GET /readyz HTTP/1.1\r\n\r\n") * MAX_REQUESTS)
    raw.writer.write_eof()
    replies = [await raw.reply() for _ in range(MAX_REQUESTS)]
    assert [each.body for each in replies] == [b"ok\n", b"ready\n"] * (MAX_REQUESTS // 2)
    assert replies[-1].headers["Connection"] == "close"
    assert await raw.reader.read() == b""


async def test_a_client_that_does_not_read_is_queued_one_response_and_loses_none(serve):
    service = await serve()
    raw = await service.raw(receive_buffer=1024)
    image = (await raw.request("/preview.png")).body
    (connection,) = service.nodes[0].listener._connections
    transport = connection.transport
    transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 1024)
    raw.writer.transport.pause_reading()
    raw.writer.write(b"GET /preview.png HTTP/1.1\r\nHost: a\r\n\r\n" * 3)
    await eventually(transport.get_write_buffer_size)
    assert (await fetch(service.url, "/healthz")).status == 200
    assert transport.get_write_buffer_size() < len(image) + 1024
    transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 2**16)
    raw.writer.transport.resume_reading()
    assert [(await raw.reply()).body for _ in range(3)] == [image] * 3


async def test_an_idle_connection_is_closed_without_a_word(serve):
    service = await serve(handshake_seconds=1)
    raw = await service.raw()
    await raw.request("/healthz")
    assert await raw.reader.read() == b""
    assert service.cut_offs("handshake") == 0


async def test_frames_sent_with_the_upgrade_request_are_not_lost(serve):
    raw = await (await serve()).raw()
    frames = framed({"type": "hello", "protocol": 1}) + framed({"type": "ping", "sent": 7})
    raw.writer.write(HEALTH_CHECK + UPGRADE_REQUEST + frames[:-3])
    assert [(await raw.reply()).status for _ in range(2)] == [200, 101]
    assert await raw.event("welcome")
    raw.writer.write(frames[-3:])
    assert (await raw.event("pong"))["sent"] == 7


async def test_a_proxys_connection_counts_against_the_client_that_upgrades_it(serve):
    service = await serve(max_address_sockets=1, trusted_proxies=(ip_network("127.0.0.1"),))
    first, second = ({"X-Forwarded-For": f"192.0.2.{number}"} for number in (1, 2))
    shared = await service.raw()
    assert (await shared.request("/", first)).status == 200
    await shared.greet(second)
    await service.greeted(first)
    assert (await (await service.raw()).upgrade(second)).status == 429


async def test_the_listener_outlives_a_failed_accept(serve, monkeypatch, caplog):
    loop = asyncio.get_running_loop()
    accept = loop.sock_accept
    failures = [OSError(errno.EMFILE, "Too many open files"), ConnectionResetError()]

    async def failing(listener):
        if failures:
            raise failures.pop()
        return await accept(listener)

    monkeypatch.setattr(loop, "sock_accept", failing)
    assert (await fetch((await serve()).url, "/healthz")).status == 200
    assert (failures, caplog.text.count("could not be accepted")) == ([], 1)
    caplog.clear()


async def test_nginx_passes_large_cookies_and_the_visitors_scheme(tmp_path):
    with ServerProcess(tmp_path) as node, NginxProcess(tmp_path, [node, node]) as nginx:
        headers = {"Cookie": COOKIES, "X-Forwarded-Proto": "https"}
        page = await fetch(nginx.url, "/", headers)
        assert f"https://127.0.0.1:{nginx.port}/preview.png" in page.body.decode()
        async with Raw(nginx.url) as raw:
            await raw.greet(headers)
