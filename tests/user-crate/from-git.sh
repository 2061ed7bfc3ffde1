#!/bin/sh
# Tests a copy of this crate that takes opfit from git, as a user's crate would.
# usage: from-git.sh [URL]    (by default, the last commit of the repository that holds this file)
set -eu

here=$(cd "$(dirname "$0")" && pwd)
url=${1:-file://$(git -C "$here" rev-parse --show-toplevel)}
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT

cp -R "$here/build.rs" "$here/src" "$here/targets" "$here/tests" "$copy"
URL=$url awk '
  match($0, /path = "[^"]*"/) {
    $0 = substr($0, 1, RSTART - 1) "git = \"" ENVIRON["URL"] "\"" substr($0, RSTART + RLENGTH)
  }
  { print }
' "$here/Cargo.toml" > "$copy/Cargo.toml"
cd "$copy"
cargo test
