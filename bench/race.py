#!/usr/bin/env python3
"""Races `linkdoctor analyze` against lld 22 and mold 2, and prints the ratios of the median times."""
import argparse
import os
import shlex
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LINKERS = {"lld": Path("/usr/lib/llvm-22/bin"), "mold": ROOT / ".tools/mold/bin"}
SILENCE = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]


@dataclass
class Job:
    folder: str
    input: str
    rounds: int
    status: int = 0
    rivals: tuple[str, ...] = ("lld", "mold")


JOBS = {
    "small": Job("small", "link.txt", 41),
    "grpc": Job("grpc", "link.txt", 21),
    "clang": Job("clang", "link.txt", 9),
    "shuffled": Job("clang", "shuffled.txt", 9, status=1),
    "tree": Job("tree", "build.ninja", 1),
    "mingw": Job("mingw", "link.txt", 21, rivals=("lld",)),
    "coff": Job("coff", "link.txt", 7, rivals=("lld",)),
    "unbuilt": Job("unbuilt", "build", 3, rivals=()),
    "log": Job("log", "build.log", 3, status=1, rivals=()),
}


def measure(commands: list[list[str]], folder: Path, status: int = 0) -> tuple[float, float]:
    """The seconds that the commands take in turn, and their peak memory in MB."""
    os.chdir(folder)
    start = time.perf_counter()
    peak = 0
    for command in commands:
        child = os.posix_spawnp(command[0], command, os.environb, file_actions=SILENCE)
        _, ended, usage = os.wait4(child, 0)
        if os.waitstatus_to_exitcode(ended) != status:
            raise SystemExit(f"{command[0]} exits with {os.waitstatus_to_exitcode(ended)} in {folder}")
        peak = max(peak, usage.ru_maxrss)
    return time.perf_counter() - start, peak / 1024


def link_commands(job: Job, folder: Path, linker: str) -> list[list[str]]:
    if job.input == "build.ninja":
        listing = subprocess.run(["ninja", "-t", "commands"], cwd=folder, check=True, capture_output=True, text=True)
        lines = [line.removeprefix(": && ").removesuffix(" && :") for line in listing.stdout.splitlines()]
    else:
        lines = [(folder / job.input).read_text()]
    if job.folder == "coff":
        return [shlex.split(line) for line in lines]
    # One output for all keeps gigabytes of programs off the disk.
    return [[*shlex.split(line), f"-B{LINKERS[linker]}", f"-fuse-ld={linker}", "-o", "app"] for line in lines]


def race(name: str, job: Job, workloads: Path, tool: Path) -> str:
    folder = workloads / job.folder
    ours = [[str(tool), "analyze", job.input]]
    theirs = {linker: link_commands(job, folder, linker) for linker in job.rivals if LINKERS[linker].exists()}
    _, our_memory = measure(ours, folder, job.status)
    times: dict[str, list[float]] = {contender: [] for contender in ["linkdoctor", *theirs]}
    for _ in range(job.rounds):
        for linker, commands in theirs.items():
            times[linker].append(measure(commands, folder)[0])
            # mold returns early and lets a child clean up, which must not slow the next contender.
            time.sleep(min(0.3, times[linker][-1]))
        times["linkdoctor"] += [measure(ours, folder, job.status)[0] for _ in range(3)]
    medians = {contender: statistics.median(samples) for contender, samples in times.items()}
    if not theirs:
        return f"| {name} | {medians['linkdoctor'] * 1000:.1f} ms | - | - | - | {our_memory:.0f} MB |"
    fastest = min(theirs, key=lambda linker: medians[linker])
    in_one_process = ["-Wl,--no-fork"] if fastest == "mold" else []
    _, their_memory = measure([theirs[fastest][-1] + in_one_process], folder)
    cells = [f"{medians[each] * 1000:.1f} ms" if each in medians else "-" for each in ["linkdoctor", *LINKERS]]
    ratio = medians[fastest] / medians["linkdoctor"]
    return f"| {name} | {' | '.join(cells)} | {ratio:.1f}x | {our_memory:.0f} / {their_memory:.0f} MB |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}; default all")
    parser.add_argument("--workloads", type=Path, default=ROOT / "build/workloads", help="made if absent")
    parser.add_argument("--tool", type=Path, default=ROOT / "build/linkdoctor")
    options = parser.parse_args()
    if unknown := set(options.jobs) - set(JOBS):
        parser.error(f"no such job: {', '.join(sorted(unknown))}")
    if not (options.workloads / "log/build.log").exists():
        subprocess.run([ROOT / "bench/workloads.sh", options.workloads], check=True)
    print("| Job | linkdoctor | lld 22 | mold 2.40 | Ratio to the faster | Peak memory, ours / its |\n|---|---|---|---|---|---|")
    for name in options.jobs or JOBS:
        print(race(name, JOBS[name], options.workloads.resolve(), options.tool.resolve()), flush=True)


if __name__ == "__main__":
    main()
