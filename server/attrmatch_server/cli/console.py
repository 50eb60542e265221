"""Output that neither fails nor blocks, whatever the system's console is like."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from typing import Final

_STANDARD_INPUT: Final = -10
_QUICK_EDIT: Final = 0x40
_EXTENDED_FLAGS: Final = 0x80


def allow_any_text() -> None:
    """Windows gives a pipe a code page that lacks most scripts, and so do some locales."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


@contextmanager
def ignoring_clicks() -> Iterator[None]:
    """A click in a Windows console starts a selection, which freezes whoever prints next."""
    if sys.platform == "win32":
        from ctypes import byref, windll, wintypes

        kernel, mode = windll.kernel32, wintypes.DWORD()
        console = kernel.GetStdHandle(_STANDARD_INPUT)
        kernel.GetConsoleMode(console, byref(mode))
        kernel.SetConsoleMode(console, mode.value & ~_QUICK_EDIT | _EXTENDED_FLAGS)
        try:
            yield
        finally:
            kernel.SetConsoleMode(console, mode)
    else:
        yield
