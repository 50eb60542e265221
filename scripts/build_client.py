"""Build the browser client into the Python package, unless it is up to date."""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WEB = ROOT / "client/web"
GENERATED = WEB / "src/protocol.gen.ts"
BUILT = ROOT / "client/attrmatch_client/static/index.html"
INSTALLED_FROM = WEB / "node_modules/.installed-from"
BUILT_FROM = WEB / "node_modules/.built-from"


def fingerprint(paths: Iterable[Path]) -> str:
    files = sorted(path for path in paths if path.is_file() and path != GENERATED)
    return hashlib.sha256(
        b"".join(file.name.encode() + file.read_bytes() for file in files)
    ).hexdigest()


def stamp(path: Path) -> str:
    return path.read_text() if path.exists() else ""


def npm(*arguments: str) -> None:
    program = shutil.which("npm")
    if program is None:
        sys.exit("Building the browser client needs Node.js 18 or newer, with npm.")
    subprocess.run(
        [program, "--loglevel=error", *arguments], cwd=WEB, check=True, stdout=sys.stderr
    )


def build(*, with_checkers: bool) -> None:
    lock = fingerprint([WEB / "package-lock.json"])
    wanted = f"{lock} with checkers" if with_checkers else lock
    if not stamp(INSTALLED_FROM).startswith(wanted):
        npm("ci", "--no-audit", "--no-fund", "--include=dev" if with_checkers else "--omit=dev")
        INSTALLED_FROM.write_text(wanted)

    types = ROOT / "scripts/protocol_types.py"
    inputs = [*WEB.glob("*"), *WEB.glob("src/**/*"), *WEB.glob("public/*"), types]
    sources = fingerprint([*inputs, *ROOT.glob("shared/**/*.py")])
    if stamp(BUILT_FROM) != sources or not BUILT.exists() or not GENERATED.exists():
        subprocess.run([sys.executable, types], check=True)
        npm("run", "--silent", "build")
        BUILT_FROM.write_text(sources)


if __name__ == "__main__":
    try:
        build(with_checkers="--with-checkers" in sys.argv)
    except subprocess.CalledProcessError:
        sys.exit("The browser client could not be built. The cause is above.")
