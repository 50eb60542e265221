"""Make the Windows zip from the wheel and a conda prefix of Python for Windows.

scripts/package runs this, on the same version of Python and with uv on the path.
"""

import json
import py_compile
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parent.parent
WEB = ROOT / "client/web"
PYTHON = f"python{sys.version_info.major}{sys.version_info.minor}"

UNUSED_LIBRARY = shutil.ignore_patterns(
    *("__pycache__", "site-packages", "test", "ensurepip", "venv", "pydoc_data", "_pyrepl"),
    *("idlelib", "tkinter", "turtle*", "curses", "dbm", "sqlite3", "unittest"),
)
# `platform` does without _wmi, which crashes Wine 8.
UNUSED_MODULES = ("*_test*", "_tkinter*", "_sqlite3*", "_remote_debugging*", "winsound*", "_wmi*")
PART_OF_WINDOWS = ("api-ms-*", "ucrtbase*")


def is_any(path: Path, patterns: Iterable[str]) -> bool:
    return any(fnmatch(path.name, pattern) for pattern in patterns)


def install_packages(wheel: Path, packages: Path) -> None:
    """With uv, since pip judges markers such as `sys_platform` by the system that it runs on."""
    command = ["uv", "pip", "install", "--quiet", "--python", sys.executable, "--only-binary=:all:"]
    command += ["--python-platform", "x86_64-pc-windows-msvc", "--link-mode", "copy"]
    command += ["--constraint", "constraints.txt", "--target", str(packages), str(wheel)]
    subprocess.run(command, cwd=ROOT, check=True)
    for unused in ("bin", "apsw/sqlite_extra_binaries", "apsw/tests"):
        shutil.rmtree(packages / unused, ignore_errors=True)
    # These name folders of the machine that built the zip.
    for each in ("direct_url.json", "uv_cache.json"):
        for path in packages.glob(f"*.dist-info/{each}"):
            path.unlink()


def binaries(prefix: Path, packages: Path) -> list[Path]:
    """Python, its modules, and every library that they or the packages name."""
    found = [prefix / "python.exe", prefix / "python3.dll"]
    found += (each for each in prefix.glob("DLLs/*.pyd") if not is_any(each, UNUSED_MODULES))
    offered = {
        each.name.lower().encode(): each
        for each in (*prefix.glob("Library/bin/*.dll"), *prefix.glob("*.dll"))
        if each not in found and not is_any(each, PART_OF_WINDOWS)
    }
    unread = [*found, *packages.rglob("*.pyd")]
    while unread:
        content = unread.pop().read_bytes().lower()
        named = [offered.pop(name) for name in list(offered) if name in content]
        found += named
        unread += named
    return found


def pack_library(prefix: Path, program: Path) -> None:
    """The standard library and the time zones as one file, since Explorer extracts slowly."""
    with TemporaryDirectory() as folder:
        library = Path(folder) / "library"
        shutil.copytree(prefix / "Lib", library, ignore=UNUSED_LIBRARY)
        shutil.move(program / "packages/tzdata", library)
        for source in list(library.rglob("*.py")):
            name = str(source.relative_to(library))
            py_compile.compile(str(source), f"{source}c", name, doraise=True)
            source.unlink()
        shutil.make_archive(str(program / PYTHON), "zip", library)


def licences(prefix: Path, shipped: list[Path], packages: Path) -> Iterator[tuple[str, list[Path]]]:
    """Each thing that the zip holds, with its licence files."""

    def within(folder: Path, pattern: str) -> list[Path]:
        names = ("licen", "copying", "notice", "copyright")
        files = (
            each for each in folder.glob(pattern) if each.suffix.lower() not in (".docx", ".rtf")
        )
        return [each for each in files if each.is_file() and each.name.lower().startswith(names)]

    for path in prefix.glob("conda-meta/*.json"):
        package = json.loads(path.read_bytes())
        if any(prefix / name in shipped for name in package["files"]):
            folder = Path(package["extracted_package_dir"], "info/licenses")
            yield f"{package['name']}-{package['version']}", within(folder, "**/*")
    for folder in packages.glob("*.dist-info"):
        yield folder.stem, within(folder, "**/*")
    for place, package in json.loads((WEB / "package-lock.json").read_bytes())["packages"].items():
        if place and not package.get("dev") and not package.get("optional"):
            name = place.rpartition("node_modules/")[2].lstrip("@").replace("/", "-")
            yield f"browser-{name}", within(WEB / place, "*")
    yield "browser-twemoji", within(WEB / "public/pictures", "*")


def assemble(wheel: Path, prefix: Path, top: Path) -> None:
    shutil.copytree(ROOT / "deploy/windows", top)
    for text in (*top.rglob("*.cmd"), *top.rglob("*.txt")):
        text.write_text(text.read_text(encoding="ascii"), newline="\r\n")
    program = top / "Program"
    packages = program / "packages"
    install_packages(wheel, packages)
    shipped = binaries(prefix, packages)
    for each in shipped:
        shutil.copy(each, program)
    pack_library(prefix, program)
    # With this file, Python ignores the variables and registry keys of any other on the computer.
    (program / f"{PYTHON}._pth").write_text(f"{PYTHON}.zip\n.\npackages\n")
    for name, files in licences(prefix, shipped, packages):
        if not files:
            sys.exit(f"No licence was found for {name}.")
        (folder := program / "Licences" / name).mkdir(parents=True)
        for each in files:
            shutil.copy(each, folder)


if __name__ == "__main__":
    wheel, prefix, out = (Path(each).resolve() for each in sys.argv[1:])
    version = wheel.name.split("-")[1]
    with TemporaryDirectory() as work:
        assemble(wheel, prefix, top := Path(work) / "zip")
        shutil.make_archive(str(out / f"Attribute-Match-{version}-Windows"), "zip", top)
