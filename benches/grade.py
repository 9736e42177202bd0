"""Measures `grade`: grade.py NEW_BINARY BINARY_OF_0_2_0

The rival is the class script that the manual of 0.2.0 printed, which is read from git.
"""

import csv
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SOLUTIONS = ROOT / "tests" / "graders"
RELEASE_0_2_0 = "2662c54"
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
        (folder / f"{number}-{name}").write_text(source)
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


def read_table(path: Path, columns: list[str]) -> list[list[str]]:
    with path.open(encoding="utf-8-sig") as table:
        return sorted([row[name] for name in columns] for row in csv.DictReader(table))


def peak_mebibytes(pid: int) -> float:
    peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(peak[1]) / 1024 if peak else 0


def grade(judge: Path, submissions: Path, out: Path) -> tuple[float, float]:
    """The seconds taken, and the peak memory of the judge without its children."""
    out.mkdir()
    (out / "seed").write_text(SEED)
    started, peak = time.monotonic(), 0.0
    quiet = subprocess.DEVNULL
    command = [judge, "grade", submissions, "--out", out]
    with subprocess.Popen(command, stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            peak = max(peak, peak_mebibytes(process.pid))
            time.sleep(0.05)
    assert process.returncode == 0
    return time.monotonic() - started, peak


def run_old_script(old_judge: Path, submissions: Path, scratch: Path) -> float:
    show = ["git", "-C", ROOT, "show", f"{RELEASE_0_2_0}:docs/grading.md"]
    manual = subprocess.check_output(show, text=True)
    script = manual.split("## A class")[1].split("```python\n")[1].split("```")[0]
    (scratch / "snake-judge").symlink_to(old_judge)
    # A wrapper script in place of `python3`, or any other setting, would slow only the rival.
    path = f"{scratch}:{Path(sys.executable).parent}:{os.environ['PATH']}"
    started = time.monotonic()
    command = [sys.executable, "-c", script, submissions]
    subprocess.run(command, cwd=scratch, env={"PATH": path, "SEED": SEED}, check=True)
    return time.monotonic() - started


def main(judge: Path, old_judge: Path, scratch: Path) -> None:
    mixed = write_class_of_30(scratch / "mixed")
    new, _ = grade(judge, mixed, scratch / "quiet")
    old = run_old_script(old_judge, mixed, scratch)
    print(
        f"a class of 30, grade / the old script: {new:.0f} s / {old:.0f} s = {new / old:.2f}"
    )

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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), Path(folder))
