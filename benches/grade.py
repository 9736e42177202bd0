"""Measures `grade`: grade.py NEW_BINARY OLD_BINARY"""

import csv
import re
import subprocess
import sys
import tempfile
import time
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


def main(judge: Path, old_judge: Path, scratch: Path) -> None:
    mixed = write_class_of_30(scratch / "mixed")
    # In this order, a machine that speeds up or slows down favours neither.
    turns = {"quiet": judge, "old": old_judge, "old-2": old_judge, "quiet-2": judge}
    times = [grade(binary, mixed, scratch / out)[0] for out, binary in turns.items()]
    new, old = (times[0] + times[3]) / 2, (times[1] + times[2]) / 2
    columns = ["submission", "verdict", "score", "passed", "right_last_number", "cause"]
    quiet_rows = read_table(scratch / "quiet" / "table.csv", columns)
    assert quiet_rows == read_table(scratch / "old" / "table.csv", columns)
    print(f"a class of 30, new / old: {new:.1f} s / {old:.1f} s = {new / old:.2f}")

    busy = [
        subprocess.Popen(["yes"], stdout=subprocess.DEVNULL)
        for _ in range(BUSY_PROCESSES)
    ]
    try:
        seconds, _ = grade(judge, mixed, scratch / "busy")
    finally:
        for process in busy:
            process.kill()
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
