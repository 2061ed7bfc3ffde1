#!/usr/bin/env bash
# Builds opfit by each route that users take, outside the checkout, and tries the result.
#
#     tests/ship.sh [git] [crates] [wheel]      all three if none is named
#
# `git` installs the last commit; the others take the files as they are.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$root"/samples/kws*.mlir "$work"
cd "$work"
# The routes share their dependencies' builds.
export CARGO_TARGET_DIR=$work/target

try() {
  local opfit=$1 status=0
  "$opfit" --version
  "$opfit" check --target TOSA-1.0+INT+8k kws.mlir
  "$opfit" check --target TOSA-1.0+INT+8k kws-16x8.mlir > report || status=$?
  test "$status" = 1
  grep 'smallest target that fits: TOSA-1.0+INT+int16+8k' report
  "$opfit" convert --to generic kws.mlir | "$opfit" check - > /dev/null
  "$opfit" completions bash > opfit.bash
  bash -n opfit.bash
  "$opfit" man man1
  test -s man1/opfit-check.1
}

by_git() {
  cargo install --quiet --locked --git "file://$root" --root git opfit-cli
  try git/bin/opfit
}

by_crates() {
  # Installing from the unpacked crates, below, verifies them.
  cargo package --quiet --workspace --allow-dirty --no-verify --manifest-path "$root/Cargo.toml"
  mkdir crates
  local archive folder name patches=()
  for archive in "$CARGO_TARGET_DIR"/package/*.crate; do
    tar -xzf "$archive" -C crates
    folder=$(basename "$archive" .crate)
    name=${folder%-[0-9]*}
    [ "$name" = opfit-cli ] || patches+=(--config "patch.crates-io.$name.path='$work/crates/$folder'")
  done
  cargo install --quiet "${patches[@]}" --path crates/opfit-cli-* --root installed
  try installed/bin/opfit
}

by_wheel() {
  python3 -m venv venv
  venv/bin/pip wheel --quiet --wheel-dir wheels "$root/runtime/cli"
  venv/bin/pip install --quiet --no-index wheels/opfit-*.whl
  try venv/bin/opfit
}

[ $# -gt 0 ] || set -- git crates wheel
for route in "$@"; do
  case $route in
    git | crates | wheel) echo "== $route" ;;
    *) echo "unknown route '$route': expected git, crates or wheel" >&2; exit 2 ;;
  esac
  "by_$route"
done
echo "ship: $* ok"
