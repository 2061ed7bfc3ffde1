"""Compares the C library's answers with the recorded types and with the CLI. run.sh calls it."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# What was asked, the C library's answer, and the right one.
Comparison = tuple[str, object, object]

TARGET_PARTS: tuple[str, ...] = ("specification_version", "profiles", "extensions", "level")


def read_cases(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines() if line.strip()]


def ask_c(answer: str, *words: str) -> list[str]:
    return subprocess.check_output([answer, *words], encoding="utf-8").splitlines()


def ask_cli(cli: str, *words: str) -> dict[str, Any]:
    done = subprocess.run([cli, *words, "--format=json"], capture_output=True, check=False)
    return json.loads(done.stdout)


def types(cases: Path, answer: str) -> Iterator[Comparison]:
    for case in read_cases(cases / "amdgpu/types.jsonl"):
        line: str = ask_c(answer, "type", case["text"])[0]
        refused: bool = line.startswith("null: ") and line != "null: "
        yield case["text"], None if refused else line, case["expect"]


def checks(cases: Path, answer: str, cli: str) -> Iterator[Comparison]:
    for case in read_cases(cases / "models/cases.jsonl"):
        file: str = str(cases / "models" / case["file"])
        target: str = json.dumps({"kind": "tosa", **case["target"]})
        report: dict[str, Any] = ask_cli(cli, "check", "--target", target, file)
        expected: list[str] = ["error"]
        if report["verdict"] != "error":
            expected = [f"{report['verdict']} {report['ops']}"]
            expected += [f"{one['code']} {one['message']}" for one in report["diagnostics"]]
        yield f"{file} on {target}", ask_c(answer, "check", target, file), expected


def inferences(cases: Path, answer: str, cli: str) -> Iterator[Comparison]:
    def parts(target: dict[str, Any]) -> list[object]:
        return [target.get(part, []) for part in TARGET_PARTS]

    for name in sorted({case["file"] for case in read_cases(cases / "models/cases.jsonl")}):
        file: str = str(cases / "models" / name)
        found: list[object] = [parts(json.loads(line)) for line in ask_c(answer, "infer", file)]
        yield file, found, [parts(target) for target in ask_cli(cli, "infer", file)["targets"]]


def agree(title: str, comparisons: Iterator[Comparison]) -> bool:
    made: list[Comparison] = list(comparisons)
    wrong: list[Comparison] = [one for one in made if one[1] != one[2]]
    for asked, found, expected in wrong:
        print(f"{asked}\n  found    {found!s:.300}\n  expected {expected!s:.300}")
    print(f"{title}: {len(made) - len(wrong)} of {len(made)}")
    return bool(made) and not wrong


def main(folder: str, answer: str, cli: str) -> int:
    cases: Path = Path(folder)
    results: list[bool] = [
        agree("types as recorded", types(cases, answer)),
        agree("checks as the CLI's", checks(cases, answer, cli)),
        agree("inferences as the CLI's", inferences(cases, answer, cli)),
    ]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
