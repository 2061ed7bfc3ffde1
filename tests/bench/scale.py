#!/usr/bin/env python3
"""Show that time and memory are linear in the operators, for models that fit and models that fail.

    scale.py target/release/opfit

The models are those of race.py. They fit the integer profile, and no operator fits a target that
has no profile.
"""
import argparse
import subprocess
import tempfile
from pathlib import Path

from race import model

RUNS: dict[str, list[str]] = {
    "fits": ["--target", "TOSA-1.0+INT+8k"],
    "all fail": ["--target", "TOSA-1.0+8k"],
    "all fail, JSON": ["--target", "TOSA-1.0+8k", "--format", "json"],
}


def cost(command: list[str]) -> tuple[float, float]:
    """Seconds and peak MiB of one run."""
    done = subprocess.run(["time", "-f", "%e %M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                          text=True, check=False)
    seconds, kib = done.stderr.split()[-2:]
    return float(seconds), int(kib) / 1024


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    cli.add_argument("binary")
    binary: str = cli.parse_args().binary
    for operators in (100_000, 1_000_000):
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "model.mlir")
            with open(file, "w") as out:
                out.writelines(model(operators // 10, 8, False))
            for name, arguments in RUNS.items():
                seconds, mib = min(cost([binary, "check", *arguments, str(file)]) for _ in range(3))
                print(f"{operators:>9,} operators, {name:15}{seconds:7.2f} s {mib:6.0f} MiB", flush=True)


if __name__ == "__main__":
    main()
