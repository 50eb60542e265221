"""Plain HTTP: the page, its files, and the operator's routes."""

import gzip
import html
import re
import secrets
from collections.abc import Callable
from email.utils import formatdate
from http import HTTPStatus
from typing import Final

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from attrmatch_shared.protocol.routes import TAGLINE, page_title

from ..config import Config
from ..metrics import Metrics
from .admission import header
from .assets import Assets

HOST: Final = re.compile(r"[\w.-]+(:\d+)?|\[[\da-fA-F:.]+\](:\d+)?", re.ASCII)
_POLICY: Final = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; manifest-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors {framers}; connect-src 'self'"
)
_UNFRAMED: Final = _POLICY.format(framers="'none'")


def respond(status: int, body: bytes | str, headers: dict[str, str] | None = None) -> Response:
    """A response with the site's usual headers. Text gets a final newline."""
    data = body if isinstance(body, bytes) else f"{body}\n".encode()
    defaults = {
        "Date": formatdate(usegmt=True),
        "Content-Length": str(len(data)),
        "Content-Type": "text/plain; charset=utf-8",
        "Cache-Control": "no-store",
        "Content-Security-Policy": _UNFRAMED,
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
    }
    return Response(status, HTTPStatus(status).phrase, Headers(defaults | (headers or {})), data)


class Site:
    def __init__(
        self, config: Config, metrics: Metrics, assets: Assets, is_ready: Callable[[], bool]
    ) -> None:
        self._config = config
        self._registry = metrics.registry
        self._is_ready = is_ready
        self._assets = assets
        self._page_policy = _POLICY.format(framers=" ".join(config.allowed_origins) or "'none'")

    def answer(self, request: Request) -> Response:
        """The response to a HEAD has a body too, which the connection leaves out."""
        if request.method not in ("GET", "HEAD"):
            return respond(405, "Only GET and HEAD are served here.", {"Allow": "GET, HEAD"})
        return self._route(request.headers, request.path)

    def _route(self, headers: Headers, path: str) -> Response:
        if path == "/healthz":
            return respond(200, "ok")
        if path == "/readyz":
            ready = self._is_ready()
            return respond(200, "ready") if ready else respond(503, "The store is unavailable.")
        if path == "/metrics":
            return self._metrics(headers)
        if path in self._assets.files:
            return self._file(headers, path)
        if path.startswith("/assets/"):
            return respond(404, "There is no such file.")
        return self._page(headers, path)

    def _metrics(self, headers: Headers) -> Response:
        token = self._config.metrics_token
        if token is None:
            return respond(404, "Metrics are off. Start the server with --metrics-token.")
        scheme, _, offered = header(headers, "Authorization").partition(" ")
        is_right = secrets.compare_digest(offered.strip().encode("latin-1"), token.encode())
        if scheme.lower() != "bearer" or not is_right:
            return respond(401, "Send the metrics token.", {"WWW-Authenticate": "Bearer"})
        report = generate_latest(self._registry)
        return respond(200, report, {"Content-Type": CONTENT_TYPE_LATEST})

    def _file(self, headers: Headers, path: str) -> Response:
        asset = self._assets.files[path]
        coding = next(each for each in asset.bodies if each in _accepted(headers))
        described = {
            "Content-Type": asset.content_type,
            "Cache-Control": asset.cache_control,
            "ETag": asset.etag,
            **_coded_as(coding),
        }
        response = respond(200, asset.bodies[coding], described)
        if asset.etag in header(headers, "If-None-Match"):
            return Response(304, "Not Modified", response.headers)
        return response

    def _page(self, headers: Headers, path: str) -> Response:
        """Every address gets the page, which draws that screen or says what is wrong."""
        title = page_title(path)
        host = header(headers, "Host")
        host = host if HOST.fullmatch(host) else "localhost"
        # Believed from anyone, since it changes only the links in the sender's own copy.
        is_https = header(headers, "X-Forwarded-Proto").lower().startswith("https")
        values = {
            "title": title or TAGLINE,
            "origin": self._config.public_url or f"{'https' if is_https else 'http'}://{host}",
            "build": self._assets.build,
        }
        page = re.sub(
            r"\{\{(\w+)\}\}", lambda hole: html.escape(values[hole[1]]), self._assets.page
        )
        coding = "gzip" if "gzip" in _accepted(headers) else "identity"
        described = {
            "Content-Type": "text/html; charset=utf-8",
            "Cache-Control": "no-cache",
            # Older Safari does not count a websocket as 'self'.
            "Content-Security-Policy": f"{self._page_policy} ws://{host} wss://{host}"
            if "[" not in host
            else self._page_policy,
            **_coded_as(coding),
        }
        body = gzip.compress(page.encode(), mtime=0) if coding == "gzip" else page.encode()
        return respond(200 if title else 404, body, described)


def _accepted(headers: Headers) -> set[str]:
    offers = (offer.replace(" ", "") for offer in header(headers, "Accept-Encoding").split(","))
    wanted = (offer for offer in offers if not re.search(r";q=0(\.0*)?$", offer))
    return {"identity", *(offer.partition(";")[0].lower() for offer in wanted)}


def _coded_as(coding: str) -> dict[str, str]:
    return {"Vary": "Accept-Encoding"} | (
        {} if coding == "identity" else {"Content-Encoding": coding}
    )
