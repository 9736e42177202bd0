"""Measures `grade` beside the bare compiles and runs of its class: grade.py BINARY [EARLIER_BINARY]"""

import csv
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOLUTIONS = ROOT / "tests" / "graders"
SEED = "7"
BUSY_PROCESSES = 8

# For each language: a right solution, and the edit that makes it leave eaten apples.
LANGUAGES = {
    "snake.c": ("apple[row][col] = 0;", ""),
    "snake.cpp": ("snake.front().second] = EMPTY", "snake.front().second] = APPLE"),
    "Main.java": ("apples.remove(head)", "apples.contains(head)"),
    "snake.py": ("apples.remove(head)", "pass"),
    "snake.js": ("apples.delete(head)", "apples.has(head)"),
}

# As in src/grader/toolchain/languages.rs: the compile, the run, and the seconds of CPU time.
JVM = "-XX:+UseSerialGC -XX:-UsePerfData -XX:TieredStopAtLevel=1"
COMMANDS = {
    ".c": ("gcc -std=gnu11 -O2 -o Main Main.c -lm", "./Main", 1),
    ".cpp": ("g++ -std=gnu++17 -O2 -o Main Main.cpp -lm", "./Main", 1),
    ".java": (
        f"javac {JVM.replace('-XX', '-J-XX')} -J-Xms256m -proc:none Main.java",
        f"java {JVM} -Xms32m -Xmx1g -Xss256m Main",
        3,
    ),
    ".py": (
        f"{sys.executable} -I -m py_compile Main.py",
        f"{sys.executable} Main.py",
        5,
    ),
    ".js": ("node --check Main.js", "node --stack-size=65536 Main.js", 5),
}


def edited(source: str, old: str, new: str) -> str:
    assert old in source, old
    return source.replace(old, new)


def write_class_of_30(folder: Path) -> Path:
    """20 right programs, 8 wrong ones and 2 endless loops."""
    folder.mkdir()
    for number in range(28):
        name, edit = list(LANGUAGES.items())[number % len(LANGUAGES)]
        source = (SOLUTIONS / name).read_text()
        if number >= 20:
            source = edited(source, *edit)
        (folder / f"{number:02}-{name}").write_text(source)
    (folder / "endless.cpp").write_text(
        "int main() { for (volatile int i = 0;;) i = 1; }"
    )
    (folder / "endless.py").write_text("while True: pass")
    return folder


def write_c_class(folder: Path, count: int) -> Path:
    """One program in three is wrong."""
    folder.mkdir()
    right = (SOLUTIONS / "snake.c").read_text()
    for number in range(count):
        source = right if number % 3 else edited(right, *LANGUAGES["snake.c"])
        (folder / f"{number}.c").write_text(source)
    return folder


def write_many_candidates(folder: Path) -> Path:
    """One zip of 10 programs in C++. The right one is tried last, and the others pass the samples."""
    right = (SOLUTIONS / "snake.cpp").read_text()
    wrong = edited(right, *LANGUAGES["snake.cpp"]) + "// An earlier try.\n"
    return write_zip(folder, {f"{n}.cpp": wrong if n else right for n in range(10)})


def write_repository(folder: Path) -> Path:
    """One zip of 2,000 sources in Java. The right one needs a helper, so the tree is copied."""
    right = (SOLUTIONS / "Main.java").read_text()
    other = edited(right, "println(second)", "println(-second)")
    files = {f"{10000 + n}/Main.java": other for n in range(1998)}
    moves = "{1, 1000, -1, -1000}"
    files["3190/Main.java"] = edited(right, moves, "Moves.ALL")
    files["3190/Moves.java"] = f"class Moves {{ static int[] ALL = {moves}; }}"
    return write_zip(folder, files)


def write_zip(folder: Path, files: dict[str, str]) -> Path:
    folder.mkdir()
    with zipfile.ZipFile(folder / "kim.zip", "w") as archive:
        for name, source in files.items():
            archive.writestr(name, source)
    return folder / "kim.zip"


def read_table(path: Path, columns: list[str]) -> list[list[str]]:
    with path.open(encoding="utf-8-sig") as table:
        return sorted([row[name] for name in columns] for row in csv.DictReader(table))


def peak_mebibytes(pid: int) -> float:
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak[1]) / 1024 if peak else 0


def grade(judge: Path, submissions: Path, out: Path) -> tuple[float, float]:
    """The seconds taken, and the peak memory of the judge without its children."""
    out.mkdir(exist_ok=True)
    (out / "seed").write_text(SEED)
    started, peak = time.monotonic(), 0.0
    quiet = subprocess.DEVNULL
    command = [judge, "grade", submissions, "--out", out]
    if submissions.is_file():
        command.append("--single")
    with subprocess.Popen(command, stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            peak = max(peak, peak_mebibytes(process.pid))
            time.sleep(0.02)
    assert process.returncode == 0
    return time.monotonic() - started, peak


def passes(suite: Path, folder: Path, run: str, seconds: int) -> bool:
    """Runs a compiled program on a suite, or until it has timed out three times."""
    has_passed, time_outs = True, 3
    for test in sorted(suite.glob("*.in")):
        with test.open() as puzzle:
            child = subprocess.Popen(
                run.split(),
                cwd=folder,
                env={"PATH": os.environ["PATH"]},
                stdin=puzzle,
                stdout=subprocess.PIPE,
            )
        resource.prlimit(child.pid, resource.RLIMIT_CPU, (seconds, seconds))
        output, _ = child.communicate()
        has_passed &= output == test.with_suffix(".ans").read_bytes()
        time_outs -= child.returncode < 0
        if time_outs == 0:
            break
    return has_passed


def grade_bare(submissions: Path, scratch: Path) -> float:
    """The seconds that it takes to compile and run the class, with no sandbox or report."""

    def is_accepted(source: Path) -> bool:
        build, run, seconds = COMMANDS[source.suffix]
        folder = Path(tempfile.mkdtemp(dir=scratch))
        shutil.copy(source, folder / f"Main{source.suffix}")
        subprocess.run(build.split(), cwd=folder, check=True)
        return passes(scratch / "hidden", folder, run, seconds)

    started = time.monotonic()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        assert sum(pool.map(is_accepted, sorted(submissions.iterdir()))) == 20
    return time.monotonic() - started


def main(scratch: Path, judge: Path, earlier: Path | None = None) -> None:
    mixed = write_class_of_30(scratch / "mixed")
    flags = ["--suite", "hidden", "--seed", SEED, "--out", scratch / "hidden"]
    subprocess.run([judge, "generate", *flags], check=True, capture_output=True)
    # In this order, a machine that speeds up or slows down favours neither.
    first, _ = grade(judge, mixed, scratch / "quiet")
    bare = grade_bare(mixed, scratch)
    if earlier:
        before = sum(grade(earlier, mixed, scratch / name)[0] for name in "ab") / 2
    bare = (bare + grade_bare(mixed, scratch)) / 2
    graded = (first + grade(judge, mixed, scratch / "again")[0]) / 2
    print(
        f"a class of 30, grade / bare: {graded:.1f} s / {bare:.1f} s = {graded / bare:.2f}"
    )
    if earlier:
        print(
            f"this / earlier: {graded:.1f} s / {before:.1f} s = {graded / before:.2f}"
        )

    seconds, _ = grade(judge, mixed, scratch / "quiet")
    print(f"unchanged / first: {seconds:.2f} s / {first:.1f} s = {seconds / first:.3f}")

    busy = [
        subprocess.Popen(["yes"], stdout=subprocess.DEVNULL)
        for _ in range(BUSY_PROCESSES)
    ]
    try:
        seconds, _ = grade(judge, mixed, scratch / "busy")
    finally:
        for process in busy:
            process.kill()
    columns = ["submission", "verdict", "score", "passed", "right_last_number", "cause"]
    quiet_rows = read_table(scratch / "quiet" / "table.csv", columns)
    busy_rows = read_table(scratch / "busy" / "table.csv", columns)
    same = sum(row in busy_rows for row in quiet_rows)
    accepted = sum("accepted" in row for row in busy_rows)
    print(
        f"beside busy processes: {seconds:.0f} s, {same} of 30 the same, {accepted} accepted"
    )

    few, _ = grade(judge, write_c_class(scratch / "few", 30), scratch / "few-out")
    many, peak = grade(
        judge, write_c_class(scratch / "many", 300), scratch / "many-out"
    )
    print(f"300 / 30 submissions: {many:.1f} s / {few:.1f} s = {many / few:.1f}")
    print(f"the judge's peak for 300: {peak:.0f} MiB")

    for name, write in [
        ("10 candidates", write_many_candidates),
        ("2000 sources", write_repository),
    ]:
        out = scratch / f"{name}-out"
        seconds, peak = grade(judge, write(scratch / name), out)
        assert read_table(out / "table.csv", ["score"]) == [["100"]]
        print(f"{name}: {seconds:.1f} s, {peak:.0f} MiB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder), *(Path(binary).resolve() for binary in sys.argv[1:]))
