"""Who may connect: addresses, proxies, origins and the count of sockets."""

import re
from collections import Counter
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Final
from urllib.parse import urlsplit

from websockets.datastructures import Headers

from ..config import Config

_WITH_PORT: Final = re.compile(r"([\d.]+|\[.+\]):\d+")


class Admission:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._sockets: Counter[str] = Counter()
        origins = (*config.allowed_origins, config.public_url)
        self._origins = {_host(origin) for origin in origins if origin}

    def is_proxy(self, peer: str) -> bool:
        proxies = self._config.trusted_proxies
        address = _parse(peer) if proxies else None
        return address is not None and any(address in net for net in proxies)

    def client_of(self, peer: str, headers: Headers | None = None) -> str:
        """The name under which a client's limits are counted.

        X-Forwarded-For is read from the right, as far as the first hop that is not a trusted proxy.
        """
        hops = header(headers, "X-Forwarded-For").split(",") if headers else []
        while self.is_proxy(peer) and hops and _parse(hops[-1]):
            peer = hops.pop()
        address = _parse(peer)
        if isinstance(address, IPv6Address):  # One household has a whole /64.
            return str(IPv6Network((int(address), 64), strict=False))
        return str(address or peer)

    def admit(self, client: str) -> bool:
        """Count one more socket for a client, if it may have one."""
        if self._sockets[client] >= self._config.limits.max_address_sockets:
            return False
        self._sockets[client] += 1
        return True

    def release(self, client: str) -> None:
        self._sockets[client] -= 1
        if not self._sockets[client]:
            del self._sockets[client]

    def allows_origin(self, headers: Headers) -> bool:
        """Another site's page may not open a socket. Programs send no origin, and may."""
        origin = header(headers, "Origin")
        if not origin:
            return True
        host = _host(origin)
        return bool(host) and (
            host == _host(f"//{header(headers, 'Host')}") or host in self._origins
        )


def header(headers: Headers, name: str) -> str:
    """A header's value, with repeats joined as HTTP defines, or empty."""
    return ",".join(headers.get_all(name))


def _host(url: str) -> str:
    try:
        return urlsplit(url).netloc.lower().removesuffix(":443").removesuffix(":80")
    except ValueError:
        return ""


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    with_port = _WITH_PORT.fullmatch(text.strip())  # Some load balancers forward one.
    try:
        address = ip_address(with_port[1].strip("[]") if with_port else text.strip())
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
