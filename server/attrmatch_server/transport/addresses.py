"""Binding the port, and finding the address at which others can reach it."""

import errno
import re
import socket
from ipaddress import IPv4Address, ip_address
from typing import Final

import ifaddr

# Adapters that a phone cannot reach: by their names on Linux and macOS, then as Windows puts it.
_VIRTUAL: Final = re.compile(
    r"^(br-|docker|veth|virbr|vbox|vmnet|u?tun|tailscale)"
    r"|hyper-v|virtualbox|vmware|tap-windows|wintun|wireguard|zerotier|vpn",
    re.IGNORECASE,
)


class CannotListenError(Exception):
    """The message is one line for a person."""


def bind(host: str, port: int) -> socket.socket:
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        both = family == socket.AF_INET6 and address[0] == "::" and socket.has_dualstack_ipv6()
        return socket.create_server(address, family=family, dualstack_ipv6=both)
    except (socket.gaierror, UnicodeError):
        raise CannotListenError(f"Cannot listen on {host}: there is no such host.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            message = f"Port {port} is already in use. Stop what uses it, or choose another --port."
        else:
            # Not `os.strerror`, which knows no socket error of Windows.
            cause = str(error.strerror).partition(" (while")[0]
            message = f"Cannot listen on {host}, port {port}: {cause}."
        raise CannotListenError(message) from None


def is_loopback(listener: socket.socket) -> bool:
    return ip_address(listener.getsockname()[0]).is_loopback


def local_url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    if ip_address(host).is_unspecified:
        host = "127.0.0.1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def lan_url(listener: socket.socket) -> str | None:
    """Where the local network reaches this socket at present, if anywhere."""
    host, port = listener.getsockname()[:2]
    if not ip_address(host).is_unspecified:
        return None if is_loopback(listener) else local_url(listener)
    address = _lan_address()
    return address and f"http://{address}:{port}"


def _lan_address() -> str | None:
    """This machine's likeliest address on the local network, read from its interfaces."""
    # On Windows an adapter's `name` is a GUID. Elsewhere it is the same as `nice_name`.
    candidates = [
        (bool(_VIRTUAL.search(adapter.nice_name)), not address.is_private, str(address))
        for adapter in ifaddr.get_adapters()
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4)
        if not address.is_loopback and not address.is_link_local
    ]
    return min(candidates, key=lambda each: each[:2])[2] if candidates else None
