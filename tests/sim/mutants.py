#!/usr/bin/env python3
"""Plants one bug at a time in a copy of the tree, and expects the simulator to catch it."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Mutant:
    name: str
    path: str
    sound: str
    broken: str


MUTANTS = [
    Mutant(
        "unknown-is-empty",
        "src/reconcile/survey.cpp",
        "  return survey;\n",
        """  for (auto& [name, member] : survey.members) {
    if (auto* unknown = std::get_if<safety::Unknown>(&member.sighting)) unknown->accountedFor = true;
  }
  return survey;
""",
    ),
    Mutant(
        "ledger-without-compare-and-swap",
        "src/api/cluster.cpp",
        ', {"resourceVersion", resourceVersion}',
        "",
    ),
    Mutant(
        "index-reused",
        "src/reconcile/plan.cpp",
        "  api::NodeIndex& next = status.nextNodeIndexes[pool.name];\n",
        """  api::NodeIndex& next = status.nextNodeIndexes[pool.name];
  next = {};
  for (const api::Member& member : status.members) {
    if (member.pool == pool.name) next = std::max(next, api::NodeIndex{std::to_underlying(member.index) + 1});
  }
""",
    ),
    Mutant(
        "quorum-of-primaries-ignored",
        "src/safety/gate.cpp",
        "if (Ruling ruling = keepsMajority(quorum)) return",
        "if (Ruling ruling = keepsMajority(quorum); ruling && quorum.kind != Quorum::Kind::Leaders) return",
    ),
    # The status is read again after the survey, so the survey passes for as new as the ledger.
    Mutant(
        "survey-older-than-ledger",
        "src/reconcile/observer.cpp",
        "  world.survey = surveyOf(world);\n",
        """  const api::Cluster* latest = context_.store.cluster(key_);
  const auto name = &api::Member::name;
  if (latest != nullptr && latest->uid == world.cluster.uid && !latest->status.members.empty() &&
      latest->generation == world.cluster.generation &&
      std::ranges::equal(latest->status.members, world.cluster.status.members, {}, name, name)) {
    world.cluster = *latest;
  }
  world.survey = surveyOf(world);
""",
    ),
    Mutant(
        "no-handover",
        "src/safety/gate.cpp",
        "  Ruling leaderHandsOverFirst() {\n",
        "  Ruling leaderHandsOverFirst() {\n    if (!retires_) return {};\n",
    ),
]


def simulate(tree: Path, seeds: int) -> str | None:
    """Builds and runs the simulator. Returns the first violation, if there is one."""
    env = {**os.environ, "CCACHE_BASEDIR": str(tree), "CCACHE_NOHASHDIR": "1"}
    for command in (
        ["cmake", "--preset", "default"],
        ["cmake", "--build", "--preset", "default", "--target", "sim"],
    ):
        built = subprocess.run(command, cwd=tree, env=env, capture_output=True, text=True, check=False)
        if built.returncode != 0:
            sys.exit(f"the copy does not build:\n{built.stdout}{built.stderr}")
    run = subprocess.run(
        [tree / "build/tests/sim/sim", f"--seeds={seeds}"], capture_output=True, text=True, check=False
    )
    violation = next(
        (line for line in run.stdout.splitlines() if line.startswith("seed ") and "violates" in line), None
    )
    if run.returncode != (1 if violation else 0):
        sys.exit(f"the simulator ended with {run.returncode} and no verdict:\n{run.stderr}")
    return violation


def is_caught(mutant: Mutant, tree: Path, seeds: int) -> bool:
    file = tree / mutant.path
    original = file.read_text()
    file.write_text(original.replace(mutant.sound, mutant.broken))
    violation = simulate(tree, seeds)
    file.write_text(original)
    print(f"{mutant.name}: {violation or f'SURVIVED {seeds} seeds'}", flush=True)
    return violation is not None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--seeds", type=int, default=2000, help="how many seeds may be needed (default: %(default)s)"
    )
    parser.add_argument(
        "--only", action="append", choices=[mutant.name for mutant in MUTANTS], help="just this mutant"
    )
    args = parser.parse_args()
    chosen = [mutant for mutant in MUTANTS if not args.only or mutant.name in args.only]
    for mutant in chosen:
        if (ROOT / mutant.path).read_text().count(mutant.sound) != 1:
            sys.exit(
                f"{mutant.name} no longer applies: {mutant.path} must hold exactly once:\n{mutant.sound}"
            )

    with tempfile.TemporaryDirectory(prefix="mutants-") as folder:
        tree = Path(folder)
        for name in ("src", "tests", "bench"):
            shutil.copytree(ROOT / name, tree / name)
        for name in ("CMakeLists.txt", "CMakePresets.json"):
            shutil.copy(ROOT / name, tree)
        if violation := simulate(tree, args.seeds):
            sys.exit(f"the tree fails without a mutant, so catching one would prove nothing: {violation}")
        caught = [is_caught(mutant, tree, args.seeds) for mutant in chosen]
    return 0 if all(caught) else 1


if __name__ == "__main__":
    sys.exit(main())
