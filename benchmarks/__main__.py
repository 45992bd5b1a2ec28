"""Run every benchmark: `python -m benchmarks [SHARED]`. Each also runs alone, as `benchmarks.NAME`."""

import importlib

from benchmarks.harness import shared_folder

NAMES = [
    "commands",
    "rdf_writing",
    "extraction",
    "build",
    "archives",
    "validation",
    "questions",
    "search",
    "endpoint",
    "quality",
    "paper",
    "review",
    "corrections",
    "kills",
]

shared = shared_folder()
if not (shared / "data").is_dir():
    raise SystemExit(f"{shared} has no data folder; docs/benchmarks.md says what it must hold")
for name in NAMES:
    benchmark = importlib.import_module(f"benchmarks.{name}")
    print(f"\n## {name}\n\n{benchmark.__doc__.splitlines()[0]}\n", flush=True)
    benchmark.main(shared)
