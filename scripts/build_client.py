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
OLDEST_NODE = 18
PYTHON_READ = ("shared", "scripts")  # For types, constants and the texts of refusals.


def fingerprint(paths: Iterable[Path]) -> str:
    files = sorted(path for path in paths if path.is_file() and ".gen." not in path.name)
    return hashlib.sha256(
        b"".join(file.name.encode() + file.read_bytes() for file in files)
    ).hexdigest()


def stamp(path: Path) -> str:
    return path.read_text() if path.exists() else ""


def check_node() -> None:
    """An older Node would fail with a syntax error from deep inside a dependency."""
    needs = f"Building the browser client needs Node.js {OLDEST_NODE} or newer, with npm."
    if not shutil.which("node") or not shutil.which("npm"):
        sys.exit(needs)
    version = subprocess.check_output(["node", "--version"], text=True).strip()
    if int(version.removeprefix("v").partition(".")[0]) < OLDEST_NODE:
        sys.exit(f"{needs} This is {version}. Install a newer one, then try again.")


def npm(*arguments: str) -> None:
    check_node()
    program = shutil.which("npm") or "npm"  # On Windows it is npm.cmd.
    subprocess.run(
        [program, "--loglevel=error", *arguments], cwd=WEB, check=True, stdout=sys.stderr
    )


def build(*, with_checkers: bool) -> None:
    lock = fingerprint([WEB / "package-lock.json"])
    wanted = f"{lock} with checkers" if with_checkers else lock
    if not stamp(INSTALLED_FROM).startswith(wanted):
        npm("ci", "--no-audit", "--no-fund", "--include=dev" if with_checkers else "--omit=dev")
        INSTALLED_FROM.write_text(wanted)

    inputs = [path for each in ("*", "src/**/*", "public/*", "i18n/*") for path in WEB.glob(each)]
    inputs += (path for each in PYTHON_READ for path in ROOT.glob(f"{each}/**/*.py"))
    sources = fingerprint(inputs)
    if stamp(BUILT_FROM) != sources or not BUILT.exists() or not GENERATED.exists():
        subprocess.run([sys.executable, ROOT / "scripts/protocol_types.py"], check=True)
        npm("run", "--silent", "build")
        BUILT_FROM.write_text(sources)


if __name__ == "__main__":
    try:
        build(with_checkers="--with-checkers" in sys.argv)
    except subprocess.CalledProcessError:
        sys.exit("The browser client could not be built. The cause is above.")
