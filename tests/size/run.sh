#!/usr/bin/env bash
# What opfit adds to a stripped program that checks one operator, and to a clean build of it.
set -euo pipefail
cd "$(dirname "$0")"
target=$(mktemp -d)
trap 'rm -rf "$target"' EXIT
cargo fetch -q

build() {
  SECONDS=0
  cargo build -q --target-dir "$target" "$@"
  echo "$SECONDS"
}

for profile in dev release; do
  bare=$(build --profile "$profile" --bin bare)
  whole=$(build --profile "$profile" --bin one_operator --features opfit)
  echo "$profile build: $((whole - bare)) s more"
done
"$target/release/one_operator" f32
echo "size: $((($(stat -c %s "$target/release/one_operator") - $(stat -c %s "$target/release/bare")) / 1024)) KiB more"
