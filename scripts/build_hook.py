"""The hatch hook that puts the built browser client in the wheel."""

import subprocess
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ClientHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        built = subprocess.run([sys.executable, "scripts/build_client.py"], cwd=self.root)
        if built.returncode:
            sys.exit(built.returncode)  # It has said why, and a traceback would bury that.
