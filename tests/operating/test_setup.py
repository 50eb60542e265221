"""Which Python scripts/run chooses, among stand-ins that answer as real ones would."""

import shutil
import subprocess

from tests.support.processes import ROOT

PYTHON = """#!/bin/sh
case "$*" in
  *_base_executable*) echo {minor} "$0" ;;
  *version_info*) echo {minor} ;;
  "-m venv"*) rm -rf "$4" && mkdir -p "$4/bin" && cp "$0" "$4/bin/python" ;;
  "-m pip"*) exit {lacks_wheels} ;;
esac
"""


def test_the_newest_python_that_runs_and_has_wheels_is_chosen(tmp_path):
    for name in ("scripts/setup.sh", "pyproject.toml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / name)
    (programs := tmp_path / "my programs").mkdir()

    def install(name, script):
        (programs / name).write_text(script)
        (programs / name).chmod(0o755)

    def choose():
        script = """set -euo pipefail; source scripts/setup.sh; need_venv ""
            echo "$root " >.venv/.installed-from; .venv/bin/python -c version_info"""
        variables = {"PATH": f"{programs}:/usr/bin:/bin"}
        ended = subprocess.run(
            ["bash", "-c", script], cwd=tmp_path, env=variables, capture_output=True, text=True
        )
        return int(ended.stdout), ended.stderr

    install("python3", PYTHON.format(minor=51, lacks_wheels=0))
    install("python3.52", PYTHON.format(minor=52, lacks_wheels=0))
    install("python3.53", PYTHON.format(minor=53, lacks_wheels=1))
    install("python3.54", "#!/bin/sh\necho 'pyenv: python3.54: command not found' >&2; exit 127")
    minor, said = choose()
    assert minor == 52
    assert f"Passing over {programs}/python3.53" in said
    assert choose() == (52, "")
    install("python3.55", PYTHON.format(minor=55, lacks_wheels=0))
    assert choose()[0] == 55
