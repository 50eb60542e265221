"""docker-compose.yml: what Compose makes of it, and its topology run as plain processes."""

import re
import shutil
import subprocess
import time

import pytest
import redis
import yaml
from websockets.frames import Opcode

from attrmatch_client import Client
from attrmatch_server.cli import serve
from attrmatch_server.config import Limits
from tests.support.cluster import Cluster
from tests.support.processes import ROOT, clean_environment
from tests.support.raw import Raw, fetch

DURABLE = {"appendonly": "yes", "appendfsync": "always"}


@pytest.fixture(scope="module")
def compose():
    program = shutil.which("docker-compose") or shutil.which(
        "docker-compose", path=ROOT / ".tools/compose/bin"
    )
    command = [program] if program else ["docker", "compose"]
    unset = dict.fromkeys(("OUTER_PROXY", "PUBLIC_URL", "METRICS_TOKEN", "LISTEN"), "")
    output = subprocess.check_output(
        [*command, "config"], cwd=ROOT, env=clean_environment() | unset
    )
    return yaml.safe_load(output)


def test_only_nginx_is_published_and_redis_keeps_a_volume(compose):
    services = compose["services"]
    assert services.keys() == {"nginx", "node1", "node2", "redis"}
    assert [name for name, service in services.items() if service.get("ports")] == ["nginx"]
    assert all(compose["networks"][name]["internal"] for name in services["redis"]["networks"])
    assert all(each in str(services["redis"]["volumes"]) for each in ("redis-data", "redis.conf"))
    assert "deploy/nginx.conf" in str(services["nginx"]["volumes"])


def test_each_service_waits_for_a_health_check(compose):
    services, image = compose["services"], (ROOT / "Dockerfile").read_text()
    assert all(services[name]["healthcheck"]["test"] for name in ("nginx", "redis"))
    assert services["redis"]["healthcheck"]["start_period"] == "10m0s"  # To load its file.
    assert re.search(r"^USER [1-9].*^HEALTHCHECK .*/readyz", image, re.MULTILINE | re.DOTALL)
    for name, needs in (("nginx", {"node1", "node2"}), ("node1", {"redis"}), ("node2", {"redis"})):
        waits = {other: how["condition"] for other, how in services[name]["depends_on"].items()}
        assert waits == dict.fromkeys(needs, "service_healthy")


def test_the_nodes_get_real_options_and_trust_only_nginx(compose):
    services = compose["services"]
    nginx = services["nginx"]["networks"]["front"]["ipv4_address"]
    for name in ("node1", "node2"):
        variables = services[name]["environment"]
        assert variables.keys() <= {option.envvar for option in serve.params}
        assert variables["ATTRIBUTE_MATCH_TRUSTED_PROXY"].split() == [nginx]


async def test_the_topology_serves_a_lobby_that_outlasts_the_proxys_patience(compose, tmp_path):
    patience = "proxy_read_timeout 60s"
    assert 2 * Limits().keepalive_seconds < 60
    variables = compose["services"]["node1"]["environment"] | {
        "ATTRIBUTE_MATCH_TRUSTED_PROXY": "127.0.0.1",
        # The same proportions, in less time.
        "ATTRIBUTE_MATCH_KEEPALIVE_SECONDS": "1",
        "ATTRIBUTE_MATCH_HANDSHAKE_SECONDS": "1",
        "ATTRIBUTE_MATCH_METRICS_TOKEN": "t",
    }
    with Cluster(tmp_path, "redis", variables, {patience: "proxy_read_timeout 4s"}) as cluster:
        with redis.Redis.from_url(cluster.redis.url) as admin:
            assert admin.config_get("append*").items() >= DURABLE.items()
            memory = admin.info("memory")
            assert (memory["maxmemory"], memory["maxmemory_policy"]) == (2**30, "noeviction")
        assert b"/assets/main-" in (await fetch(cluster.url, "/", {"Connection": "close"})).body

        async with Raw(cluster.url) as browser:
            await browser.greet({"Origin": cluster.url})
            code = (await browser.ask({"type": "create", "seq": 1}, "entered"))["code"]
            idle_until = time.monotonic() + 4.5
            while time.monotonic() < idle_until:  # It says nothing but pong, as a browser does.
                browser.send((await browser.frame(Opcode.PING)).data, Opcode.PONG)

            async with Client(cluster.url) as guest:
                await guest.join(code)
                assert guest.state.seats[1].presence == "here"
                await browser.ask({"type": "rename", "seq": 2, "name": "Still here"}, "done")
                await guest.until(lambda s: s.seats[1].name == "Still here")
                for node in cluster.nodes:
                    report = await fetch(node.url, "/metrics", {"Authorization": "Bearer t"})
                    assert b"\nattribute_match_rooms 1.0" in report.body
