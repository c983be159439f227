# shellcheck shell=bash
# The two places that missing tools come from. Both return non-zero on failure.

# from_conda PACKAGE...: installs from conda-forge into $TOOLCHAIN, which needs no root.
from_conda() {
  local conda verb=install
  conda=$(command -v micromamba || command -v mamba || command -v conda || fetch_micromamba) ||
    return
  if [[ ! -f $TOOLCHAIN/conda-meta/history ]]; then
    verb=create
    rm -rf "$TOOLCHAIN"
  fi
  say "Installing $* from conda-forge into $TOOLCHAIN"
  MAMBA_ROOT_PREFIX=$CACHE/mamba "$conda" "$verb" --yes --quiet --prefix "$TOOLCHAIN" \
    --override-channels --channel conda-forge "$@" >&2 || return
  hash -r
}

# Prints the path of a private micromamba, which is downloaded the first time.
fetch_micromamba() {
  local file=$CACHE/micromamba platform url
  if [[ ! -x $file ]]; then
    case $(uname -sm) in
      'Linux x86_64') platform=linux-64 ;;
      'Linux aarch64') platform=linux-aarch64 ;;
      'Darwin x86_64') platform=osx-64 ;;
      'Darwin arm64') platform=osx-arm64 ;;
      *) die "There is no micromamba for $(uname -sm)." ;;
    esac
    url=https://github.com/mamba-org/micromamba-releases/releases/latest/download
    have curl || from_system apt=curl dnf=curl pacman=curl || return
    mkdir -p "$CACHE"
    step curl -fsSL --connect-timeout 20 -o "$file.part" "$url/micromamba-$platform" || return
    chmod +x "$file.part"
    mv "$file.part" "$file"
  fi
  echo "$file"
}

# from_system MANAGER=PACKAGE...: installs with the first of these managers that the machine has.
from_system() {
  local choice package
  for choice in "$@"; do
    have "${choice%%=*}" || continue
    package=${choice#*=}
    case $choice in
      apt=*)
        # macOS has an unrelated `apt`. One broken source fails the update, but not the install.
        have apt-get || continue
        as_root apt-get update -qq || true
        as_root env DEBIAN_FRONTEND=noninteractive \
          apt-get install -qq -y --no-install-recommends "$package" ca-certificates
        ;;
      dnf=*) as_root dnf install -y "$package" ;;
      pacman=*) as_root pacman -S --needed --noconfirm "$package" ;;
      brew=*) step brew install "$package" ;;
    esac
    return
  done
  return 1
}

as_root() {
  if [[ $EUID == 0 ]]; then step "$@"; else step sudo "$@"; fi
}
