# shellcheck shell=bash
# Sourced first by every script. Written for bash 3.2, which is what macOS has.

set -euo pipefail
CDPATH='' cd "$(dirname "${BASH_SOURCE[0]}")/../.."

# Tools and build output live outside the checkout, so that a fresh clone builds warm.
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/tapwire
TOOLCHAIN=$CACHE/toolchain
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$CACHE/target}
# Cargo's own folder goes last. Left off PATH, cargo would search it first for clippy and rustfmt.
export PATH=$TOOLCHAIN/bin:$CACHE/rust/bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

# Progress goes to stderr: stdout is for results.
say() { printf '==> %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

have() { command -v "$1" >/dev/null; }

# step COMMAND...: shows a command, then runs it.
step() {
  say "$*"
  "$@" >&2
}

# within SECONDS COMMAND...: macOS has no `timeout`, but it has perl.
within() {
  if have timeout; then timeout "$@"; else perl -e 'alarm shift; exec @ARGV' "$@"; fi
}

# at_least VERSION PROGRAM: whether PROGRAM runs, and is that version or a later one.
at_least() {
  local found
  found=$("$2" --version 2>/dev/null | grep -Eo '[0-9]+(\.[0-9]+)*' | sed -n 1p) || return
  [[ $(printf '%s\n' "$1" "$found" | sort -t. -k1,1n -k2,2n -k3,3n | sed -n 1p) == "$1" ]]
}
