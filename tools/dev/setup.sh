# shellcheck shell=bash
# The part of ./dev that installs what is missing. A good enough tool that is there already is used.

venv=$PWD/build/venv

has_apt() { command -v apt-get >/dev/null; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    echo "dev: as root, run: $*" >&2
    return 1
  fi
}

refreshed=
refresh_apt() {
  [[ $refreshed ]] || as_root apt-get update -qq || return
  refreshed=yes
}

need() {
  if ! has_apt; then
    echo "dev: there is no apt here. Install your system's equivalents of: $*" >&2
    return
  fi
  local package missing=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]})) || return 0
  echo "dev: installing ${missing[*]}"
  refresh_apt && as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# at_least VERSION COMMAND...: whether the first version that the command prints is that or later.
at_least() {
  local least=$1 found
  shift
  found=$("$@" 2>/dev/null) && [[ $found =~ [0-9]+\.[0-9]+(\.[0-9]+)? ]] &&
    printf '%s\n' "$least" "${BASH_REMATCH[0]}" | sort --version-sort --check=quiet
}

need_cpp() {
  local packages
  readarray -t packages < <(grep -v '^#' tools/install/packages.txt)
  packages+=(ccache mold)
  # Any version will do, and two cannot be installed together.
  [[ -e /usr/include/boost/version.hpp ]] || packages+=(libboost-dev)
  need "${packages[@]}" "$@"
}

# Debian keeps a current Rust under other names.
need_rust_packages() {
  if has_apt && refresh_apt && apt-cache show rustc-web &>/dev/null; then
    need rustc-web cargo-web rust-web-clippy rustfmt-web ca-certificates
  else
    need rustc cargo rust-clippy rustfmt ca-certificates
  fi
  hash -r
}

# Physics needs a later one than the SDK.
need_rust() {
  local least
  least=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' plugins/physics/Cargo.toml)
  at_least "$least" cargo --version && return
  need_rust_packages
  at_least "$least" cargo --version && return
  echo "dev: physics and Rust plugins need Rust $least or later, first in PATH; rustup installs it" >&2
  return 1
}

# With the folder and the profile of Rust packages, so that their dependencies are compiled once.
workspace_cargo() {
  CARGO_TARGET_DIR=$PWD/build/shipped/cargo cargo "$1" --release --locked --workspace "${@:2}"
}

fetch_crates() {
  cargo fetch --quiet --locked --target "$(rustc -vV | sed -n 's/^host: //p')"
}

# For this very processor: with plain x86-64, LLVM's loops over 12-byte components are half as fast.
peers_cargo() {
  RUSTFLAGS=-Ctarget-cpu=native CFLAGS=-march=native \
    cargo "$1" --locked --manifest-path tests/benchmarks/peers/Cargo.toml --target-dir build/peers "${@:2}"
}

need_rust_linters() {
  need_rust
  cargo clippy --version &>/dev/null && cargo fmt --version &>/dev/null && return
  if command -v rustup >/dev/null; then
    rustup component add clippy rustfmt
  else
    need_rust_packages
  fi
}

has_python() { at_least 3.11 python3 --version && python3 -c 'import ensurepip' 2>/dev/null; }

need_python() {
  has_python && return
  need python3 python3-venv ca-certificates
  hash -r
  has_python && return
  echo "dev: Python plugins need Python 3.11 or later, with venv, as python3 in PATH" >&2
  return 1
}

need_python_tools() {
  local pins=tools/dev/requirements.txt
  # An environment holds its own path, so one that has moved is made again.
  cmp -s "$pins" "$venv/requirements.txt" && "$venv/bin/pip" --version &>/dev/null && return
  need_python
  echo "dev: installing $pins in build/venv"
  python3 -m venv --clear "$venv" &&
    "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile -r "$pins" &&
    cp "$pins" "$venv/requirements.txt"
}

need_node() {
  at_least 18.18 node --version && command -v npm >/dev/null && return
  need nodejs npm ca-certificates
  hash -r
  at_least 18.18 node --version && return
  echo "dev: the editor is built with Node.js 18.18 or later, and npm, first in PATH" >&2
  return 1
}

need_editor_tools() {
  local lock=tools/editor/package-lock.json installed=tools/editor/node_modules/.installed
  need_node || return
  cmp -s "$lock" "$installed" && return
  echo "dev: installing $lock in tools/editor/node_modules"
  npm --prefix tools/editor ci --no-audit --no-fund --ignore-scripts --loglevel=error &&
    cp "$lock" "$installed"
}

need_go() {
  at_least 1.19 go version || need golang-go
  # Without the last, apt chooses an older protobuf, with which the example crashes.
  need protoc-gen-go protoc-gen-go-grpc golang-google-grpc-dev golang-github-golang-protobuf-1-5-dev
}

need_program() {
  command -v "$1" >/dev/null || need "$1"
}
