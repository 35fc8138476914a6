"""tidy.py STAMP_DIR: run clang-tidy on each source whose inputs changed since it last passed.

Run it from the checkout's root, after a build: Ninja's log says which headers a source includes.
Nothing in a stamp depends on where the checkout lies, so clones share them.
"""

import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TIDY = "clang-tidy-19"
ROOT = Path.cwd()
BUILD = ROOT / "build"


def project_inputs(command: str) -> list[Path]:
    """The source and those of its headers that are ours, generated ones included."""
    words = command.split()
    target = words[words.index("-o") + 1]
    listing = subprocess.check_output(["ninja", "-C", BUILD, "-t", "deps", target], text=True)
    names = [line.strip() for line in listing.splitlines() if line.startswith(" ")]
    paths = {(BUILD / name).resolve() for name in names if not name.startswith("/usr/")}
    return sorted(path for path in paths if path.is_relative_to(ROOT) and path.suffix != ".pch")


def fingerprint(source: Path, command: str) -> str:
    inputs = [source, *project_inputs(command), ROOT / ".clang-tidy"]
    inputs += sorted(ROOT.glob("tests/**/.clang-tidy"))
    text = "\0".join([TIDY, command, *(path.read_text() for path in inputs)])
    return hashlib.sha256(text.replace(str(ROOT), "").encode()).hexdigest()


def passes(source: Path, command: str, stamps: Path) -> bool:
    stamp = stamps / fingerprint(source, command)
    if stamp.exists():
        return True
    run = subprocess.run([TIDY, "--quiet", "-p", BUILD, source], capture_output=True, text=True)
    if run.returncode == 0:
        stamp.touch()
    findings = f"\n{run.stdout}{run.stderr}" if run.returncode else ""
    print(f"{source.relative_to(ROOT)}{findings}", flush=True)
    return run.returncode == 0


def main(stamps: Path) -> int:
    stamps.mkdir(parents=True, exist_ok=True)
    database = json.loads((BUILD / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in database}
    sources = [path for path in commands if path.suffix == ".cpp" and BUILD not in path.parents]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        results = list(pool.map(lambda source: passes(source, commands[source], stamps), sources))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
