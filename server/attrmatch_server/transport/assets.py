"""The built browser client, read into memory once. Requests never touch the file system."""

import hashlib
from importlib.util import find_spec
from pathlib import Path
from typing import Final, NamedTuple

_TYPES: Final = {
    ".css": "text/css; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".webmanifest": "application/manifest+json",
}
_ENCODINGS: Final = {"br": ".br", "gzip": ".gz"}


class MissingClientError(Exception):
    """The browser client has not been built."""


class Asset(NamedTuple):
    content_type: str
    cache_control: str
    etag: str
    bodies: dict[str, bytes]  # By content coding, smallest first. The last is `identity`.


class Assets:
    def __init__(self) -> None:
        # The server only serves the client's files, so it finds them without importing it.
        spec = find_spec("attrmatch_client")
        folder = Path(spec.origin if spec and spec.origin else ".").parent / "static"
        try:
            self.page = (folder / "index.html").read_text(encoding="utf-8")
        except OSError:
            message = "The browser client is not built. Start with scripts/run, which builds it."
            raise MissingClientError(message) from None
        # The page names every script and style by its hash, so it stands for the whole build.
        # The service worker is built with the same fingerprint.
        self.build = _fingerprint(self.page.encode())
        self.files = {
            "/" + path.relative_to(folder).as_posix(): _load(path, hashed=path.parent != folder)
            for path in folder.rglob("*")
            if path.suffix in _TYPES
        }


def _load(path: Path, *, hashed: bool) -> Asset:
    packed = {coding: Path(f"{path}{suffix}") for coding, suffix in _ENCODINGS.items()}
    bodies = {coding: file.read_bytes() for coding, file in packed.items() if file.exists()}
    bodies["identity"] = path.read_bytes()
    caching = "public, max-age=31536000, immutable" if hashed else "public, max-age=86400"
    if path.name == "worker.js":  # It is how an installed game learns of a new release.
        caching = "no-cache"
    return Asset(_TYPES[path.suffix], caching, f'W/"{_fingerprint(bodies["identity"])}"', bodies)


def _fingerprint(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:12]
