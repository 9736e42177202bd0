"""Grades one solution on the hidden suite of a snake-judge server.

The exit code is 0 if it is accepted, 1 if it is not, and 2 if it could not be graded.
This is no sandbox: COMMAND runs with your rights.
"""

import argparse
import contextlib
import json
import os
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
RETRIES = 10
REPLY_SECONDS = 60
MAX_OUTPUT_BYTES = 1 << 20
# The judge needs only the start and the end of a long output.
SENT_CHARACTERS = 500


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
        retries_left = RETRIES
        while True:
            try:
                with urllib.request.urlopen(request, timeout=REPLY_SECONDS) as reply:
                    return json.load(reply)
            except urllib.error.HTTPError as refusal:
                if refusal.code not in RETRIED_STATUSES or retries_left == 0:
                    detail = refusal.read(500).decode(errors="replace")
                    raise GradingError(f"HTTP {refusal.code}: {detail!r}") from refusal
                delay = refusal.headers.get("Retry-After", "")
                time.sleep(int(delay) if delay.isdigit() else 1)
                retries_left -= 1

    def judge(self, cases: list[dict]) -> dict:
        reply = self.call("/v1/judge/batch", {"cases": cases})
        judged = [one["name"] for one in reply["results"] if one["verdict"] != "error"]
        if not cases or judged != [case["name"] for case in cases]:
            raise GradingError(f"{len(judged)} of {len(cases)} tests were judged")
        return reply


def limit_output() -> None:
    # One byte more than is allowed shows that the limit was passed.
    resource.setrlimit(resource.RLIMIT_FSIZE, (MAX_OUTPUT_BYTES + 1,) * 2)


def run(command: list[str], seconds: float, test: dict) -> dict:
    """The test, with what the solution printed and how it failed."""
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as stdout:
        stdin.write(test["input"].encode())
        stdin.seek(0)
        process = subprocess.Popen(
            command,
            stdin=stdin,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=limit_output,  # noqa: PLW1509 (this script has no threads)
        )
        try:
            failure = "runtime_error" if process.wait(seconds) else None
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


def grade(server: Server, seed: str | None, command: list[str], seconds: float) -> bool:
    suite = server.call("/v1/tests?suite=hidden" + (f"&seed={seed}" if seed else ""))
    if not seed:
        print(f"to repeat these tests, set SEED={suite['seed']}", file=sys.stderr)
    reply = server.judge([run(command, seconds, test) for test in suite["cases"]])
    print(f"{reply['verdict']}: {reply['passed']} of {reply['total']}")
    for cause in reply["clues"] + reply["suspects"]:
        print(cause["explanation"])
    if reply["verdict"] == "accepted":
        return True

    lessons = []
    for test in server.call("/v1/tests?suite=lessons")["cases"]:
        lessons.append(run(command, seconds, test))
        if lessons[-1]["failure"] == "time_limit_exceeded":
            break
    if lesson := server.judge(lessons)["lesson"]:
        print(f"The first lesson that fails is {lesson['id']}. {lesson['explanation']}")
        print(f"It should print {lesson['expected']} for:\n{lesson['input']}", end="")
    return False


def main() -> int:
    # Taking these out of the environment keeps them from the solution's.
    seed = os.environ.pop("SEED", None)
    token = os.environ.pop("SNAKE_JUDGE_TOKEN", None)

    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="Set SNAKE_JUDGE_TOKEN if the server has a token, and SEED to repeat a suite.",
    )
    parser.add_argument("--url", default="http://localhost:8080")
    parser.add_argument("--time-limit", type=float, default=2, metavar="SECONDS")
    parser.add_argument("command", nargs="+", metavar="COMMAND")
    args = parser.parse_args()
    try:
        is_accepted = grade(
            Server(args.url, token), seed, args.command, args.time_limit
        )
    except (GradingError, OSError, ValueError) as error:
        print(f"could not grade: {error}", file=sys.stderr)
        return 2
    return 0 if is_accepted else 1


if __name__ == "__main__":
    sys.exit(main())
