# Shared by the other scripts and bench/run. Each function does nothing if its work is done.
# shellcheck shell=bash

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

fail() {
  echo "$*" >&2
  exit 1
}

has() {
  PATH=$PATH:/usr/sbin command -v "$1" >/dev/null
}

# The distribution's package for a program, given the package manager.
package_for() {
  case $1:$2 in
    node:brew | npm:brew) echo node ;;
    node:*) echo nodejs ;;
    venv:apt-get) echo python3-venv ;;
    venv:*) echo python3 ;;
    systemd-analyze:*) echo systemd ;;
    redis-server:apt-get) echo redis-server ;;
    redis-server:*) echo redis ;;
    soffice:apt-get) echo libreoffice-calc-nogui ;;
    soffice:dnf | soffice:apk) echo libreoffice-calc ;;
    soffice:pacman) echo libreoffice-fresh ;;
    soffice:*) echo libreoffice ;;
    firefox:apt-get) echo firefox-esr ;;
    WebKitWebDriver:apt-get) echo webkit2gtk-driver ;;
    Xvfb:apt-get | Xvfb:apk) echo xvfb ;;
    Xvfb:dnf) echo xorg-x11-server-Xvfb ;;
    Xvfb:pacman) echo xorg-server-xvfb ;;
    *) echo "$1" ;;
  esac
}

# Install these as root. For anyone else, print the one command that does, and stop.
install_packages() {
  local manager command packages=() name
  for manager in apt-get dnf pacman apk brew ""; do has "$manager" && break; done
  for name in "$@"; do packages+=("$(package_for "$name" "$manager")"); done
  case $manager in
    apt-get | dnf) command="$manager install -y" ;;
    pacman) command="pacman -S --needed --noconfirm" ;;
    apk) command="apk add" ;;
    brew) fail "Missing: $*. Run: brew install ${packages[*]}" ;;
    *) fail "Missing: $*. Install with your system's package manager, then try again." ;;
  esac
  [ "$(id -u)" = 0 ] || fail "Missing: $*. Run: sudo $command ${packages[*]}"
  echo "Installing ${packages[*]} ..." >&2
  if [ "$manager" = apt-get ]; then apt-get update -qq >&2; fi
  DEBIAN_FRONTEND=noninteractive $command "${packages[@]}" >/dev/null
}

need_programs() {
  local missing=() program
  for program in "$@"; do
    if [[ $program = chromium* && -n ${CHROMIUM:-} ]]; then continue; fi
    if [ "$program" = chromium ] && { has chromium-browser || has google-chrome; }; then continue; fi
    has "$program" || missing+=("$program")
  done
  [ ${#missing[@]} = 0 ] || install_packages "${missing[@]}"
}

# Checked before pip runs, whose output would bury the same message from build_client.py.
need_node() {
  local version
  need_programs node npm
  version=$(node --version)
  [[ $version =~ ^v([0-9]+) ]] && [ "${BASH_REMATCH[1]}" -ge 18 ] ||
    fail "Attribute Match needs Node.js 18 or newer. This is $version. Install a newer one, then try again."
}

conda_create() {
  micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$@" >&2
}

# From conda-forge into .tools, where micromamba is at hand. Otherwise from the system.
need_tool() {
  local program=$1 tools=$root/.tools/$2
  PATH=$PATH:$tools/bin
  if has "$program"; then return; fi
  if has micromamba; then
    echo "Installing $program in .tools ..." >&2
    conda_create "$tools" "$program" && return
  fi
  install_packages "$program"
}

# Compose only checks a file here, so it needs no Docker engine.
need_compose() {
  docker compose version >/dev/null 2>&1 || need_tool docker-compose compose
}

# Each Python on the path that runs and is new enough, newest first, as "MINOR PROGRAM".
pythons() {
  local folder program
  local ask='import sys; assert sys.version_info >= (3, 11); print(sys.version_info[1], sys._base_executable)'
  tr : '\n' <<<"$PATH" | while read -r folder; do
    for program in "$folder"/python3 "$folder"/python3.[1-9][0-9]; do
      if [ -x "$program" ]; then "$program" -c "$ask" 2>/dev/null </dev/null || true; fi
    done
  done | awk '!seen[$0]++' | sort -s -k1,1nr
}

# What the project and this extra need, from wheels alone.
install_wheels() {
  local list='
import sys, tomllib
project = tomllib.load(sys.stdin.buffer)["project"]
print(*project["dependencies"], *project["optional-dependencies"].get(sys.argv[1], ()), sep="\n")'
  "$venv/bin/python" -c "$list" "$1" <"$root/pyproject.toml" >"$venv/requirements.txt" &&
    (cd "$root" && "$venv/bin/python" -m pip install --only-binary :all: \
      --constraint constraints.txt --requirement "$venv/requirements.txt")
}

# On the newest of these Pythons that the dependencies have wheels for. Failing that, pip builds them.
create_venv() {
  local found=$1 extra=$2 python fallback=
  while read -r _ python <&3; do
    "$python" -m venv --clear "$venv" >/dev/null 2>&1 || continue
    if install_wheels "$extra" >/dev/null 2>&1; then return; fi
    echo "Passing over $python: the dependencies' wheels could not be installed on it." >&2
    fallback=${fallback:-$python}
  done 3<<<"$found"
  python=${fallback:-$(head -n 1 <<<"${found#* }")}
  "$python" -c 'import ensurepip' 2>/dev/null || install_packages venv
  "$python" -m venv --clear "$venv"
}

# Make .venv, unless it works, was made in this place, and no newer Python has turned up since.
need_venv() {
  local found tried
  found=$(pythons)
  tried=$("$venv/bin/python" -c 'import sys; print(sys.version_info[1])' 2>/dev/null || echo 0)
  if [ "$tried" != 0 ] && [ -f "$venv/.newest-tried" ]; then tried=$(cat "$venv/.newest-tried"); fi
  if grep -qsF "$root " "$venv/.installed-from" && [ "$tried" != 0 ]; then
    if [ -z "$found" ] || [ "${found%% *}" -le "$tried" ]; then return; fi
  fi
  [ -n "$found" ] || fail "Attribute Match needs Python 3.11 or newer, and none was found."
  echo "Setting up in .venv, which takes a minute the first time ..." >&2
  create_venv "$found" "$1"
  echo "${found%% *}" >"$venv/.newest-tried"
}

# Install the project into .venv and build the browser client. "dev" adds the checkers and tests.
need_project() {
  local extra=${1:-} wanted installed
  need_node
  need_venv "$extra"
  wanted="$root $(cat "$root/pyproject.toml" "$root/constraints.txt" | cksum)"
  installed=$(cat "$venv/.installed-from" 2>/dev/null || true)
  if [[ $installed != "$wanted $extra"* ]]; then
    (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
      --constraint constraints.txt --editable ".${extra:+[$extra]}" >&2)
    echo "$wanted $extra" >"$venv/.installed-from"
  fi
  "$venv/bin/python" "$root/scripts/build_client.py" ${extra:+--with-checkers}
}
