"""Grades one solution on the hidden suite of a snake-judge server.

The exit code is 0 if it is accepted, 1 if it is not, and 2 if it could not be graded.
This is no sandbox. Without --user, COMMAND runs with your rights, and can read your secrets.
"""

import argparse
import contextlib
import ctypes
import http.client
import json
import os
import pwd
import resource
import signal
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from dataclasses import dataclass

RETRIED_STATUSES = {408, 502, 503}
RETRY_SECONDS = 30
REPLY_SECONDS = 60
MAX_OUTPUT_BYTES = 1 << 20
# The judge needs only the start and the end of a long output.
SENT_CHARACTERS = 500
PR_SET_DUMPABLE = 4


class GradingError(Exception):
    """The solution gets no verdict."""


@dataclass
class Server:
    url: str
    token: str | None

    def call(self, path: str, body: dict | None = None) -> dict:
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url.rstrip("/") + path, data)
        if self.token:
            request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        deadline = time.monotonic() + RETRY_SECONDS
        while True:
            try:
                with urllib.request.urlopen(request, timeout=REPLY_SECONDS) as reply:
                    return json.load(reply)
            except urllib.error.HTTPError as refusal:
                detail = refusal.read(500).decode(errors="replace")
                fault = f"HTTP {refusal.code}: {detail!r}"
                if refusal.code not in RETRIED_STATUSES:
                    raise GradingError(fault) from refusal
                retry_after = refusal.headers.get("Retry-After", "")
                delay = int(retry_after) if retry_after.isdigit() else 1
            except (OSError, http.client.HTTPException) as error:
                # The connection was refused or broken, as when the server restarts.
                fault, delay = f"no reply from {self.url}: {error}", 1
            if time.monotonic() + delay > deadline:
                raise GradingError(fault)
            time.sleep(delay)

    def judge(self, cases: list[dict]) -> dict:
        reply = self.call("/v1/judge/batch", {"cases": cases})
        judged = [one["name"] for one in reply["results"] if one["verdict"] != "error"]
        if not cases or judged != [case["name"] for case in cases]:
            raise GradingError(f"{len(judged)} of {len(cases)} tests were judged")
        return reply


@dataclass
class Solution:
    command: list[str]
    seconds: float
    user: pwd.struct_passwd | None


def take_secret(name: str) -> str | None:
    """Removes the variable, also from the memory that /proc/PID/environ shows."""
    libc = ctypes.CDLL(None)
    libc.getenv.restype = ctypes.c_void_p
    if address := libc.getenv(name.encode()):
        ctypes.memset(address, 0, len(ctypes.string_at(address)))
    if sys.platform == "linux":
        # Now only root can read this process's memory.
        libc.prctl(PR_SET_DUMPABLE, ctypes.c_ulong(0))
    return os.environ.pop(name, None)


def user_named(name: str) -> pwd.struct_passwd:
    if os.geteuid() != 0:
        raise argparse.ArgumentTypeError("only root can change the user")
    try:
        return pwd.getpwnam(name)
    except KeyError:
        raise argparse.ArgumentTypeError(f"there is no user {name!r}") from None


def limit_output() -> None:
    # One byte more than is allowed shows that the limit was passed.
    resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_OUTPUT_BYTES + 1,) * 2)


def run(solution: Solution, test: dict) -> dict:
    """The test, with what the solution printed and how it failed."""
    user = solution.user
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout:
        stdin.write(test["input"].encode())
        stdin.seek(0)
        process = subprocess.Popen(
            solution.command,
            user=user.pw_uid if user else None,
            group=user.pw_gid if user else None,
            extra_groups=[] if user else None,
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=limit_output,  # noqa: PLW1509 (this script has no threads)
        )
        try:
            failure = "runtime_error" if process.wait(solution.seconds) else None
        except subprocess.TimeoutExpired:
            failure = "time_limit_exceeded"
        finally:
            # Its children are in its process group.
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        stdout.seek(0)
        output = stdout.read(MAX_OUTPUT_BYTES + 1)

    if len(output) > MAX_OUTPUT_BYTES:
        failure = "output_limit_exceeded"
    text = output.strip().decode(errors="replace")
    if len(text) > 2 * SENT_CHARACTERS:
        text = f"{text[:SENT_CHARACTERS]} ... {text[-SENT_CHARACTERS:]}"
    return {**test, "output": text, "failure": failure}


def grade(server: Server, seed: str | None, solution: Solution) -> bool:
    suite = server.call("/v1/tests?suite=hidden" + (f"&seed={seed}" if seed else ""))
    cases = [run(solution, test) for test in suite["cases"]]
    # Printed any earlier, it could reach a log that the solution can read.
    if not seed:
        print(f"to repeat these tests, set SEED={suite['seed']}", file=sys.stderr)
    reply = server.judge(cases)
    print(f"{reply['verdict']}: {reply['passed']} of {reply['total']}")
    for cause in reply["suspects"] + reply["clues"]:
        print(cause["explanation"])
    if reply["verdict"] == "accepted":
        return True

    lessons = []
    for test in server.call("/v1/tests?suite=lessons")["cases"]:
        lessons.append(run(solution, test))
        if lessons[-1]["failure"] == "time_limit_exceeded":
            break
    if lesson := server.judge(lessons)["lesson"]:
        print(f"The first lesson that fails is {lesson['id']}. {lesson['explanation']}")
        for mistake in [] if reply["suspects"] else lesson["possibilities"]:
            print(f"One possibility: {mistake['explanation']}")
        print(f"It should print {lesson['expected']} for:\n{lesson['input']}", end="")
    return False


def main() -> int:
    seed = take_secret("SEED")
    token = take_secret("SNAKE_JUDGE_TOKEN")

    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Set SNAKE_JUDGE_TOKEN if the server has a token, and SEED to repeat a suite.",
    )
    parser.add_argument("--url", default="http://localhost:8080")
    parser.add_argument("--time-limit", type=float, default=2, metavar="SECONDS")
    parser.add_argument("--user", type=user_named, help="run COMMAND as this user")
    parser.add_argument("command", nargs="+", metavar="COMMAND")
    args = parser.parse_args()
    solution = Solution(args.command, args.time_limit, args.user)
    try:
        is_accepted = grade(Server(args.url, token), seed, solution)
    except (GradingError, OSError, ValueError) as error:
        print(f"could not grade: {error}", file=sys.stderr)
        return 2
    return 0 if is_accepted else 1


if __name__ == "__main__":
    sys.exit(main())
