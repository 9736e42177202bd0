"""Calls every operation with the generated client: call.py URL"""

import io
import sys
from typing import Any

from judge_client import Client, models
from judge_client.api.default import (
    asset,
    docs,
    health,
    judge,
    judge_batch,
    metrics,
    openapi,
    page,
    simulate,
    simulate_batch,
    tests,
    validate,
)
from judge_client.types import UNSET, File, Response

TEXT = "6\n0\n1\n3 D\n"
client = Client(sys.argv[1], httpx_args={"trust_env": False})


def file(content: str) -> File:
    return File(io.BytesIO(content.encode()), file_name="1.in")


puzzle = models.PuzzleObject(size=6, apples=[[3, 4]], turns=[[3, "D"]])
bodies: list[models.PuzzleObject | models.WrappedPuzzle | models.Files] = [
    puzzle,
    models.WrappedPuzzle(TEXT),
    models.Files(file(TEXT)),
]
for body in bodies:
    game = simulate.sync(client=client, body=body)
    assert isinstance(game, models.Simulation)
    assert (game.end_second, game.trace) == (9, UNSET)
    validation = validate.sync(client=client, body=body)
    assert isinstance(validation, models.Validation) and validation.valid

traced = simulate.sync(client=client, body=puzzle, trace_limit=4)
assert isinstance(traced, models.Simulation) and traced.trace_next == 5
refused = simulate.sync(client=client, body=models.PuzzleObject(size=0))
assert isinstance(refused, models.Problem) and refused.code == "bad_value"

batch = models.Batch([models.Case(puzzle), models.Case("junk")])
games = simulate_batch.sync(client=client, body=batch)
assert isinstance(games, models.SimulationBatch)
assert [isinstance(one, models.FailedCase) for one in games.results] == [False, True]

cases: list[tuple[models.Case | models.CaseParts, str]] = [
    (models.Case(TEXT, output=9), "accepted"),
    (models.Case(TEXT, failure=models.Failure.COMPILE_ERROR), "compile_error"),
    (models.CaseParts(file(TEXT), output=file("8")), "wrong_answer"),
]
for case, verdict in cases:
    judgement = judge.sync(client=client, body=case)
    assert isinstance(judgement, models.Judgement) and judgement.verdict == verdict

suite = tests.sync(client=client)
assert isinstance(suite, models.Suite)
runs = [models.Case(test.input_, output=test.expected - 1) for test in suite.cases]
graded = judge_batch.sync(client=client, body=models.Batch(runs))
assert isinstance(graded, models.JudgementBatch)
assert [suspect.id for suspect in graded.suspects] == ["fatal_second_not_counted"]

replies: list[Response[Any]] = [
    health.sync_detailed(client=client),
    metrics.sync_detailed(client=client),
    openapi.sync_detailed(client=client),
    docs.sync_detailed(client=client),
    page.sync_detailed(client=client),
    asset.sync_detailed("style.css", client=client),
]
assert all(reply.status_code == 200 and reply.content for reply in replies)
