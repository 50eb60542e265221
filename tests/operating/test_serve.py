"""`attribute-match serve`: its options, its words at the start, its logs and its metrics."""

import io
import json
import logging
import re
import socket
import subprocess
import sys
import uuid
from contextlib import asynccontextmanager
from ipaddress import ip_network

import ifaddr
import pytest
import segno
from prometheus_client.parser import text_string_to_metric_families

from attrmatch_client import Client, Refused, events
from attrmatch_server import app
from attrmatch_server.cli import serve as serve_command
from attrmatch_server.config import Config, Limits
from attrmatch_server.logs import JsonFormatter
from tests.support.processes import (
    PROGRAM,
    ROOT,
    RedisProcess,
    ServerProcess,
    clean_environment,
    free_port,
    wait_for,
)
from tests.support.raw import fetch
from tests.support.service import Service


@pytest.fixture
def started(command, tmp_path, monkeypatch):
    """Runs `serve` up to its welcome, and returns that, its settings and where it listened."""

    async def start(*words, **variables):
        seen = {}

        @asynccontextmanager
        async def running(store, config, listener):
            seen.update(config=config, address=listener.getsockname())
            async with app.running(store, config, listener) as server:
                yield server

        async def until_signalled(ready):
            ready()

        for each in (running, until_signalled):
            monkeypatch.setitem(serve_command.callback.__globals__, each.__name__, each)
        for name in ("tune_process", "configure_logging"):  # They would change this process.
            monkeypatch.setitem(serve_command.callback.__globals__, name, lambda *_, **__: None)
        variables = {f"ATTRIBUTE_MATCH_{name}": value for name, value in variables.items()}
        result = await command("serve", "--port", 0, "--data", tmp_path, *words, env=variables)
        return result.output, seen["config"], seen["address"]

    return start


def adapters(monkeypatch, **addresses):
    found = [ifaddr.Adapter(n, n, [ifaddr.IP(address, 24, n)]) for n, address in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)


async def test_by_default_only_this_computer_is_served(started):
    said, config, (host, port) = await started()
    assert (host, config.local_only, config.limits) == ("127.0.0.1", True, Limits())
    assert said.startswith(f"Attribute Match is at http://127.0.0.1:{port}\n")
    assert "Add --lan" in said


async def test_lan_prints_the_address_and_its_qr_code(started, monkeypatch):
    adapters(monkeypatch, lo="127.0.0.1", docker0="172.17.0.1", a="169.254.1.1", wl="192.168.1.20")
    said, config, (host, port) = await started("--lan")
    url = f"http://192.168.1.20:{port}"
    assert (host, config.lan, config.local_only) == ("0.0.0.0", True, False)
    segno.make(url, micro=False).terminal(code := io.StringIO(), compact=True, border=2)
    assert f"Other devices use {url}\n{code.getvalue()}" in said

    adapters(monkeypatch, lo="127.0.0.1")
    assert "No local network was found" in (await started("--lan"))[0]


async def test_lan_passes_over_virtual_adapters_on_windows(started, monkeypatch):
    described = {
        "Hyper-V Virtual Ethernet Adapter": "172.20.0.1",
        "VirtualBox Host-Only Ethernet Adapter": "192.168.56.1",
        "VMware Virtual Ethernet Adapter for VMnet8": "192.168.80.1",
        "Intel(R) Wi-Fi 6 AX201 160MHz": "192.168.1.20",
    }
    found = [
        ifaddr.Adapter(f"{{{uuid.UUID(int=number)}}}", name, [ifaddr.IP(address, 24, name)])
        for number, (name, address) in enumerate(described.items())
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: found)
    assert "Other devices use http://192.168.1.20:" in (await started("--lan"))[0]


@pytest.mark.parametrize("value", ["false", "0", "no", "off", "", "true"])
async def test_the_lan_variable_is_read_as_a_boolean(started, value):
    _, _, (host, _) = await started(LAN=value)
    assert host == ("0.0.0.0" if value == "true" else "127.0.0.1")


def test_the_images_health_check_ignores_a_proxy(tmp_path):
    listed = re.search(r"^HEALTHCHECK .*\n +CMD (.+)", (ROOT / "Dockerfile").read_text(), re.M)
    check = [sys.executable, *json.loads(listed[1])[1:]]
    with ServerProcess(tmp_path) as server:
        variables = {
            "ATTRIBUTE_MATCH_PORT": str(server.port),
            "http_proxy": f"http://127.0.0.1:{free_port()}",
        }
        assert subprocess.run(check, env=variables).returncode == 0
    assert subprocess.run(check, env=variables, capture_output=True).returncode == 1


async def test_options_come_from_the_environment_and_a_flag_wins(started):
    _, config, _ = await started(
        *("--max-sockets", 7),
        MAX_SOCKETS="8",
        MAX_MESSAGES="9",
        PUBLIC_URL="https://sets.example/",
        TRUSTED_PROXY="10.0.0.1 fd00::/8 ",
        TIME_ZONE="Asia/Tokyo",
        RETENTION_DAYS="30",
        METRICS_TOKEN="",
    )
    assert config.limits == Limits(max_sockets=7, max_messages=9)
    assert (config.public_url, config.local_only) == ("https://sets.example", False)
    assert config.trusted_proxies == (ip_network("10.0.0.1"), ip_network("fd00::/8"))
    assert (str(config.time_zone), config.retention_days) == ("Asia/Tokyo", 30)
    assert config.metrics_token is None


def test_every_option_has_a_variable():
    for option in serve_command.params:
        assert option.envvar == f"ATTRIBUTE_MATCH_{option.name.upper()}"


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [
        ("--public-url", "sets.example", "such as https://sets.example.org"),
        ("--public-url", "https://sets.example/game", "with no path"),
        ("--allow-origin", "https://*.example", "such as https://sets.example.org"),
        ("--allow-origin", "https://a.example; script-src", "such as https://sets.example.org"),
        ("--time-zone", "Mars", "such as Europe/Paris"),
        ("--trusted-proxy", "nginx", "IPv4 or IPv6"),
        ("--max-sockets", "0", "not in the range"),
    ],
)
async def test_a_bad_value_is_explained(command, flag, value, cause):
    last = (await command("serve", flag, value, status=2)).output.splitlines()[-1]
    assert flag in last
    assert cause in last


def run_serve(*words):
    """The one line with which it fails."""
    command = [*PROGRAM, "serve", *map(str, words)]
    ended = subprocess.run(command, capture_output=True, text=True, env=clean_environment())
    assert (ended.returncode, ended.stdout) == (1, "")
    (line,) = ended.stderr.splitlines()
    return line


def test_a_busy_port_gets_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        said = run_serve("--port", port, "--data", tmp_path)
    assert (
        said
        == f"Error: Port {port} is already in use. Stop what uses it, or choose another --port."
    )


def test_a_folder_that_cannot_be_written_gets_one_line(tmp_path):
    (tmp_path / "file").touch()
    said = run_serve("--port", 0, "--data", tmp_path / "file/data")
    assert said.startswith(f"Error: Cannot keep data in {tmp_path}/file/data: Not a directory.")


@pytest.mark.parametrize("as_json", [False, True], ids=["text", "json"])
async def test_logs_are_quiet_and_hold_no_secrets(tmp_path, as_json):
    options = ("--log-level", "debug", "--log-json") if as_json else ()
    with RedisProcess(tmp_path, "--requirepass", "hunter2") as redis:
        url = f"redis://:hunter2@127.0.0.1:{redis.port}"
        with ServerProcess(tmp_path, "--redis", url, "--metrics-token=sesame", *options) as server:
            async with Client(server.url) as client:
                await client.solo(name="Ann Smith")
                await client.claim(client.state.sets()[0])
                secrets = ("hunter2", "sesame", "Ann Smith", client.token, client.state.race.deal)
                await fetch(server.url, "/no")
                await fetch(server.url, "/metrics", {"Authorization": "Bearer sesame"})
                assert len(server.log.read_text().splitlines()) == as_json
                redis.kill()
                await anext(each async for each in client.events() if each == events.Health(False))
            redis.start()
            wait_for(server.is_ready, "recovery")
            server.process.terminate()
            printed = server.process.stdout.read()
    logged = server.log.read_text()
    assert not [secret for secret in secrets if secret in logged + printed]
    if as_json:
        lines = [json.loads(line) for line in logged.splitlines()]
        assert (printed, lines[0]["message"]) == ("", f"Attribute Match is at {server.url}")
        assert "error" in [line["level"] for line in lines]
    else:
        assert re.fullmatch(r"(.*store is unavailable.*\n.*store is back\n)+", logged)


def test_a_traceback_stays_on_its_json_line():
    error = ValueError("two\nlines")
    record = logging.makeLogRecord({"msg": "failed", "exc_info": (ValueError, error, None)})
    record.levelname = "ERROR"
    (line,) = JsonFormatter().format(record).splitlines()
    assert json.loads(line)["traceback"] == "ValueError: two\nlines"


async def test_metrics_count_what_happened_and_are_all_in_the_docs(tmp_path):
    async with Service(tmp_path, None, Config(metrics_token="t")) as service:
        host, guest = await service.room()
        await service.start_race(host, guest)
        with pytest.raises(Refused):
            await guest.end_race()
        await host.end_race()
        reply = await fetch(service.urls[0], "/metrics", {"Authorization": "Bearer t"})
    families = list(text_string_to_metric_families(reply.body.decode()))
    values = {
        (sample.name.removeprefix("attribute_match_"), *sample.labels.values()): sample.value
        for family in families
        for sample in family.samples
    }
    assert (values["sockets",], values["rooms",], values["races_total",]) == (3, 1, 1)
    assert values["refusals_total", "not_host"] == 1
    assert values["command_seconds_count",] >= 4

    docs = (ROOT / "docs/programmers/reference.md").read_text()
    ours = [each.name for each in families if each.name.startswith("attribute_match_")]
    names = [name.removeprefix("attribute_match_") for name in ours if "_created" not in name]
    assert [name for name in names if f"| `{name}" not in docs] == []
