#!/usr/bin/env bash
# Holds the C library against recorded answers and against the CLI.
#
#   tests/c-client/run.sh CASES_DIR
#
# CASES_DIR has amdgpu/{client.c,expected.txt,types.jsonl} and models/cases.jsonl.
# PROFILE=dev uses a debug build. Needs cc, c++, nm, valgrind and python3.
set -euo pipefail

cases=$(realpath "${1:?usage: $0 CASES_DIR}")
cd "$(dirname "$0")/../.."
profile=${PROFILE:-release}
cargo build --locked --profile "$profile" -p opfit-capi -p opfit-cli
built=$(realpath "${CARGO_TARGET_DIR:-target}/${profile/#dev/debug}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

flags=(-Wall -Werror -I runtime/capi/include)
shared=(-L "$built" -lopfit_capi "-Wl,-rpath,$built")
static=("$built/libopfit_capi.a" -lpthread -ldl -lm)
memcheck=(valgrind -q --error-exitcode=1 --leak-check=full --show-leak-kinds=all --errors-for-leak-kinds=all)

cc "${flags[@]}" "$cases/amdgpu/client.c" "${shared[@]}" -o "$work/shared"
cc "${flags[@]}" "$cases/amdgpu/client.c" "${static[@]}" -o "$work/static"
c++ "${flags[@]}" -x c++ "$cases/amdgpu/client.c" -x none "${shared[@]}" -o "$work/c++"
for client in shared static c++; do
  "${memcheck[@]}" "$work/$client" | diff "$cases/amdgpu/expected.txt" -
  echo "client.c, $client: prints expected.txt, and is clean under valgrind"
done

for test in runtime/capi/tests/c/*.c; do
  cc "${flags[@]}" "$test" "${shared[@]}" -pthread -o "$work/test"
  "${memcheck[@]}" "$work/test" >/dev/null
  echo "$test: clean under valgrind"
done

find runtime/capi/include -name '*.h' -print0 |
  xargs -0 -n1 c++ "${flags[@]}" -std=c++11 -Wextra -Wpedantic -fsyntax-only -x c++
echo "each header compiles alone as C++"

exported=$(nm -D --defined-only "$built/libopfit_capi.so")
if grep -v ' opfit' <<<"$exported"; then
  echo "these symbols do not start with opfit" >&2
  exit 1
fi

cc "${flags[@]}" tests/c-client/answer.c "${shared[@]}" -o "$work/answer"
python3 tests/c-client/compare.py "$cases" "$work/answer" "$built/opfit"
