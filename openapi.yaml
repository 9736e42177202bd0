openapi: 3.1.0
info:
  title: snake-judge
  version: 0.8.0
  summary: Plays and judges the Snake puzzle (Baekjoon 3190).
  description: |
    A puzzle is one game of Snake: the size N of a square board, the apples on it, and the seconds at which the snake
    turns left (`L`) or right (`D`). A cell is (row, column), and (1, 1) is the top left one. The snake starts there,
    heads right, and grows with each apple. The answer is the second at which it hits a wall or itself.
    Watch any game on the [replay page](./). As text, this is a board of 6, one apple at (3, 4), and two turns:

    ```
    6
    1
    3 4
    2
    3 D
    15 L
    ```

    If the server has a token, send it as `Authorization: Bearer TOKEN`. On `/docs`, enter it under Authorize.

    The bytes of a body decide whether it is text or JSON. Only a multipart `Content-Type` matters.
    Except on `/`, `/docs` and `/healthz`, an unknown or repeated query parameter is refused.
    Every reply has an `X-Request-Id`.
    Every number is below 2^53. Later releases may add fields, codes and mistake ids.
  license: { name: MIT, identifier: MIT }
servers:
  - url: .
    description: Wherever this document is served from.
security:
  - {}
  - token: []

paths:
  /v1/simulate:
    post:
      operationId: simulate
      summary: Play one puzzle
      description: To send a file as a form, run `curl -F input=@1.in localhost:8080/v1/simulate`.
      parameters:
        - $ref: "#/components/parameters/RequestId"
        - name: trace
          in: query
          description: Adds one step a second. `True`, `1`, `False` and `0` work too.
          schema: { type: boolean, default: false }
        - name: trace_from
          in: query
          description: The page's first second, 1 if left out. Implies `trace`.
          schema: { type: integer, format: int64, minimum: 1 }
        - name: trace_limit
          in: query
          description: The most steps in the page. The default, 10,000, is also the largest value. Implies `trace`.
          schema: { type: integer, minimum: 1, maximum: 10000 }
      requestBody:
        required: true
        content:
          text/plain:
            schema: { $ref: "#/components/schemas/PuzzleText" }
            example: "6\n3\n3 4\n2 5\n5 3\n3\n3 D\n15 L\n17 D\n"
          application/json:
            schema: { $ref: "#/components/schemas/PuzzleBody" }
            example: { size: 6, apples: [[3, 4], [2, 5], [5, 3]], turns: [[3, D], [15, L], [17, D]] }
          multipart/form-data: { schema: { $ref: "#/components/schemas/Files" } }
      responses:
        "200":
          description: How the game ended.
          headers:
            Link: { description: 'If the trace has more pages: the next, with `rel="next"`.', schema: { type: string } }
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Simulation" }
              example: { end_second: 9, cause: wall, crash_cell: { row: 7, col: 4 }, length: 2, warnings: [] }
            text/plain:
              schema:
                type: string
                description: The trace as a tab-separated table, if asked for; then the answer.
              example: "9\n"
        4XX: { $ref: "#/components/responses/Refused" }
        5XX: { $ref: "#/components/responses/Unavailable" }

  /v1/simulate/batch:
    post:
      operationId: simulateBatch
      summary: Play up to 1,000 puzzles
      description: |
        A bad case or file leaves the others answered. A text is refused whole at its first fault.
        To send files as a form, run `curl -F input=@1.in -F input=@2.in localhost:8080/v1/simulate/batch`.
      parameters:
        - $ref: "#/components/parameters/RequestId"
      requestBody:
        required: true
        content:
          text/plain:
            schema: { type: string, description: Puzzles one after another. }
            example: "6 0 1 3 D\n4 0 0\n"
          application/json:
            schema: { $ref: "#/components/schemas/Batch" }
            example: { cases: [{ input: "6 0 1 3 D" }, { input: { size: 4 } }] }
          multipart/form-data: { schema: { $ref: "#/components/schemas/Files" } }
      responses:
        "200":
          description: A result for each case, in order.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/SimulationBatch" }
              example:
                results:
                  - { name: "1", error: null, end_second: 9, cause: wall, crash_cell: { row: 7, col: 4 }, length: 1, warnings: [] }
                  - { name: "2", error: null, end_second: 4, cause: wall, crash_cell: { row: 1, col: 5 }, length: 1, warnings: [] }
            text/plain:
              schema: { type: string, description: "One line a case: the answer, or `error: …`." }
              example: "9\n4\n"
        4XX: { $ref: "#/components/responses/Refused" }
        5XX: { $ref: "#/components/responses/Unavailable" }

  /v1/judge:
    post:
      operationId: judge
      summary: Judge one output
      description: To send files as a form, run `curl -F input=@1.in -F output=@1.out localhost:8080/v1/judge`.
      parameters:
        - $ref: "#/components/parameters/RequestId"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Case" }
            example: { input: "6 0 1 3 D", output: "3\n" }
          multipart/form-data:
            schema: { $ref: "#/components/schemas/CaseParts" }
            example: { input: "6 0 1 3 D", output: "3" }
      responses:
        "200":
          description: The verdict, whichever it is.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Judgement" }
              example:
                verdict: wrong_answer
                reason: different_number
                expected: 9
                found: "3"
                message: expected 9, found 3
                warnings: []
                suspects:
                  - id: stops_after_last_turn
                    explanation: >-
                      Your program ends the game at the last turn, even if the snake lives on. After the last turn
                      the snake goes straight on until it hits something.
                    second: 9
                    explains: 1
                    alone: true
                clues: []
        4XX: { $ref: "#/components/responses/Refused" }
        5XX: { $ref: "#/components/responses/Unavailable" }

  /v1/judge/batch:
    post:
      operationId: judgeBatch
      summary: Judge one program's outputs on up to 1,000 puzzles
      parameters:
        - $ref: "#/components/parameters/RequestId"
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Batch" }
            example:
              count: 2
              cases:
                - { name: a, input: "6 0 1 3 D", output: "9\n", exit_code: 0 }
                - { name: b, input: "4 0 1 9 L", failure: time_limit_exceeded }
      responses:
        "200":
          description: The batch's verdict, and each case's.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/JudgementBatch" }
              example:
                verdict: time_limit_exceeded
                error: null
                passed: 1
                total: 2
                suspects: []
                clues: []
                lesson: null
                results:
                  - name: a
                    error: null
                    verdict: accepted
                    reason: null
                    expected: 9
                    found: "9"
                    message: the answer is 9
                    warnings: []
                    suspects: []
                    clues: []
                  - name: b
                    error: null
                    verdict: time_limit_exceeded
                    reason: null
                    expected: 4
                    found: null
                    message: expected 4, but the program ran out of time
                    warnings: []
                    suspects: []
                    clues: []
        4XX: { $ref: "#/components/responses/Refused" }
        5XX: { $ref: "#/components/responses/Unavailable" }

  /v1/validate:
    post:
      operationId: validate
      summary: Check that a puzzle is a legal official test
      description: To send a file as a form, run `curl -F input=@1.in localhost:8080/v1/validate`.
      parameters:
        - $ref: "#/components/parameters/RequestId"
      requestBody:
        description: A fault in the puzzle is a violation and not a refusal.
        required: true
        content:
          text/plain: { schema: { $ref: "#/components/schemas/PuzzleText" }, example: "6\n0\n1\n3 d\n" }
          application/json:
            schema: { $ref: "#/components/schemas/PuzzleBody" }
            example: { input: "6\n0\n1\n3 d\n" }
          multipart/form-data: { schema: { $ref: "#/components/schemas/Files" } }
      responses:
        "200":
          description: The violations, if any.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Validation" }
              example:
                valid: false
                violations:
                  - { code: format, detail: "expected one number, two numbers, or a number and L or D, found `3 d`", line: 4 }
                canonical: "6\n0\n1\n3 D\n"
        4XX: { $ref: "#/components/responses/Refused" }
        5XX: { $ref: "#/components/responses/Unavailable" }

  /v1/tests:
    get:
      operationId: tests
      summary: Get the test suite
      description: |
        A seed gives the same tests everywhere, and a smaller count gives a prefix of a larger one. The
        hidden suite may change with the version.
        With `output` added to each case, the reply is a body for `/v1/judge/batch`.
      parameters:
        - $ref: "#/components/parameters/RequestId"
        - name: seed
          in: query
          description: |
            If left out, a random one for the hidden suite, and otherwise 0. A reply with a random seed has
            `Cache-Control: no-store`.
          schema: { type: integer, format: int64, minimum: 0, maximum: 9007199254740991 }
        - name: count
          in: query
          schema: { type: integer, minimum: 1, maximum: 1000, default: 50 }
          example: 1
        - name: suite
          in: query
          description: |
            `public` if left out. `hidden` has no samples, and all of its tests change with the seed. `lessons` are
            fewer than 50 tiny games that bring in one rule at a time, and are the same for every seed.
          schema: { $ref: "#/components/schemas/SuiteKind" }
      responses:
        "200":
          description: Distinct, officially valid tests.
          content:
            application/json:
              schema: { $ref: "#/components/schemas/Suite" }
              example:
                version: 0.8.0
                suite: public
                seed: 0
                count: 1
                cases:
                  - name: 0001-sample-1
                    input: "6\n3\n3 4\n2 5\n5 3\n3\n3 D\n15 L\n17 D\n"
                    expected: 9
                    catches:
                      [turn_table_wrong, turns_too_early, fatal_second_not_counted, wall_off_by_one, left_right_swapped,
                       turns_too_late, extra_second_counted, turns_ignored, starts_heading_down]
        4XX: { $ref: "#/components/responses/Refused" }
        5XX: { $ref: "#/components/responses/Unavailable" }

  /healthz:
    get:
      operationId: health
      summary: Check that the server is up
      security: []
      responses:
        "200":
          description: It is, however busy.
          content:
            application/json:
              schema:
                type: object
                required: [status, version]
                properties: { status: { const: ok }, version: { type: string } }
              example: { status: ok, version: 0.8.0 }
        4XX: { $ref: "#/components/responses/Refused" }

  /metrics:
    get:
      operationId: metrics
      summary: Get Prometheus metrics
      responses:
        "200":
          description: Requests, latency, refusals, verdicts, the pool and memory.
          content:
            application/openmetrics-text:
              schema: { type: string, examples: ["# TYPE snake_judge_pool_workers gauge\nsnake_judge_pool_workers 2\n…"] }
        4XX: { $ref: "#/components/responses/Refused" }

  /openapi.yaml:
    get:
      operationId: openapi
      summary: Get this document
      security: []
      responses:
        "200":
          description: This document.
          content: { application/yaml: {} }
        4XX: { $ref: "#/components/responses/Refused" }

  /docs:
    get:
      operationId: docs
      summary: Get the page that shows this document
      security: []
      responses:
        "200":
          description: The page, on which a request can be tried.
          content: { text/html: { schema: { type: string, examples: ["<!doctype html>…"] } } }
        4XX: { $ref: "#/components/responses/Refused" }

  /:
    get:
      operationId: page
      summary: Get the replay page
      security: []
      responses:
        "200":
          description: The page. Its fragment may be `#puzzle=TEXT&second=N`, URL-encoded.
          content: { text/html: { schema: { type: string, examples: ["<!doctype html>…"] } } }
        4XX: { $ref: "#/components/responses/Refused" }

  /assets/{file}:
    get:
      operationId: asset
      summary: Get one of the pages' files
      description: For the pages alone. The names of the files change between releases.
      security: []
      parameters:
        - { name: file, in: path, required: true, schema: { type: string }, example: style.css }
      responses:
        "200":
          description: The file.
          content:
            text/css: { schema: { type: string, examples: ["#controls:disabled { opacity: 0.45; }…"] } }
            text/javascript: { schema: { type: string, examples: ["// Starts each part of the page.…"] } }
            text/plain: { schema: { type: string, examples: ["swagger-ui\nCopyright 2020-2021 SmartBear Software Inc.\n"] } }
            image/svg+xml: { schema: { type: string, examples: ["<svg …"] } }
        4XX: { $ref: "#/components/responses/Refused" }

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: Needed only if the server was started with `SNAKE_JUDGE_TOKEN` or `SNAKE_JUDGE_TOKEN_FILE`.

  parameters:
    # openapi-python-client writes a broken module for two kinds of body and no optional parameter.
    RequestId:
      name: X-Request-Id
      in: header
      description: Names the request in the log, if it is 1 to 128 visible ASCII characters.
      schema: { type: string }

  responses:
    Refused:
      description: |
        | status | `code` |
        |---|---|
        | 400 | `bad_request`, `bad_json` |
        | 401, 404, 405 | `unauthorized`, `not_found`, `method_not_allowed` |
        | 408, 413, 415 | `request_timeout`, `body_too_large`, `unsupported_encoding` |
        | 422 | `empty_input`, `bad_value`, `count_mismatch`, `line_breaks_lost`, `several_puzzles`, `apple_off_board`, `apple_on_start`, `turn_order`, `over_limit`, `answer_mismatch` |
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          example:
            title: Unprocessable Entity
            status: 422
            code: count_mismatch
            detail: "line 6: K is 3, but `4 4` looks like apple 4; correct K or remove the line"
            line: 6
        text/plain: { schema: { $ref: "#/components/schemas/ErrorLine" } }
    Unavailable:
      description: 500 `internal`, or 503 `busy` when the memory budget or the queue is full.
      headers:
        Retry-After: { description: "Seconds to wait, with `busy`.", schema: { type: integer } }
      content:
        application/problem+json:
          schema: { $ref: "#/components/schemas/Problem" }
          example: { title: Service Unavailable, status: 503, code: busy, detail: the queue of 2048 jobs is full; try again shortly }
        text/plain:
          schema: { $ref: "#/components/schemas/ErrorLine" }
          example: "error: busy: the queue of 2048 jobs is full; try again shortly\n"

  schemas:
    # Requests

    PuzzleText:
      type: string
      description: N; K; K lines `row col`; L; L lines `X C`. Or all of that on one line.
      examples: ["6\n3\n3 4\n2 5\n5 3\n3\n3 D\n15 L\n17 D\n"]
    Number:
      description: A whole number from 1. `6.0` and `"6"` read as 6.
      anyOf:
        - { type: integer, format: int64, minimum: 1 }
        - { type: string, pattern: "^\\s*\\+?[0-9]+\\s*$" }
    Letter:
      type: string
      description: "`L` is left and `D` is right, in either case. `R` is right, with a warning."
      pattern: "^\\s*[LDRldr]\\s*$"
    Apple:
      anyOf:
        - { type: array, minItems: 2, maxItems: 2, items: { $ref: "#/components/schemas/Number" }, description: "[row, col]" }
        - $ref: "#/components/schemas/AppleObject"
    AppleObject:
      type: object
      required: [row, col]
      additionalProperties: false
      properties:
        row: { $ref: "#/components/schemas/Number" }
        col: { $ref: "#/components/schemas/Number" }
    Turn:
      anyOf:
        - type: array
          minItems: 2
          maxItems: 2
          prefixItems:
            - $ref: "#/components/schemas/Number"
            - $ref: "#/components/schemas/Letter"
        - $ref: "#/components/schemas/TurnObject"
    TurnObject:
      type: object
      required: [second, direction]
      additionalProperties: false
      properties:
        second: { $ref: "#/components/schemas/Number" }
        direction: { $ref: "#/components/schemas/Letter" }
    PuzzleObject:
      type: object
      description: The size is at most 10^9. Seconds rise strictly, up to 10^15. No apple is on (1, 1).
      required: [size]
      additionalProperties: false
      properties:
        size: { $ref: "#/components/schemas/Number" }
        apples: { type: [array, "null"], maxItems: 100000, items: { $ref: "#/components/schemas/Apple" } }
        turns: { type: [array, "null"], maxItems: 100000, items: { $ref: "#/components/schemas/Turn" } }
    Puzzle:
      anyOf:
        - $ref: "#/components/schemas/PuzzleObject"
        - $ref: "#/components/schemas/PuzzleText"
    PuzzleBody:
      anyOf:
        - $ref: "#/components/schemas/PuzzleObject"
        - $ref: "#/components/schemas/WrappedPuzzle"
    WrappedPuzzle:
      type: object
      required: [input]
      additionalProperties: false
      properties:
        input: { $ref: "#/components/schemas/Puzzle" }
    Files:
      type: object
      description: One part for each puzzle. The server takes a part under any other name too.
      required: [input]
      properties:
        input: { type: string, format: binary, description: The puzzle. }
      examples: [{ input: "6 0 1 3 D" }]
    CaseParts:
      type: object
      description: A case's fields as parts. Leave out a part that you don't need, since an empty `exit_code` is refused.
      required: [input]
      properties:
        input: { type: string, format: binary, description: The puzzle. }
        output:
          type: string
          format: binary
          description: What the program printed, as any bytes. It is needed unless there is a failure.
        failure: { type: string, description: "Why it did not finish, such as `time_limit_exceeded`." }
        exit_code: { type: integer, description: Anything but 0 is a `runtime_error`. }
        expected: { type: string, description: "Your own answer, which is refused if it is not the true one." }
    Failure:
      type: string
      description: Why a program did not finish.
      enum: [runtime_error, time_limit_exceeded, output_limit_exceeded, memory_limit_exceeded, compile_error]
    Case:
      type: object
      description: |
        Judging needs `output` or a failure, and refuses an unknown key. Simulating skips one, with a warning.
        The key `catches`, which `/v1/tests` writes, is allowed and not read.
      required: [input]
      properties:
        name: { type: [string, integer, "null"], description: "In a batch, at most 256 bytes. The default is the position, from 1." }
        input: { $ref: "#/components/schemas/Puzzle" }
        output: { type: [string, integer, "null"], description: What the program printed. Null is nothing. }
        failure:
          anyOf:
            - $ref: "#/components/schemas/Failure"
            - type: "null"
        exit_code:
          type: [integer, string, "null"]
          description: |
            A whole number. Anything but 0 is a `runtime_error`, unless `failure` says more. Null stands for a run
            that was killed, and is refused without a `failure`.
        expected:
          type: [string, integer, "null"]
          description: The grader's own answer. If it is not the true one, the error is `answer_mismatch`.
    Batch:
      type: object
      description: Judging refuses other keys than these and the `version`, `suite` and `seed` that `/v1/tests` writes.
      required: [cases]
      properties:
        cases:
          type: array
          minItems: 1
          maxItems: 1000
          description: An element that is no case gets an `error` in its own result.
          items: { $ref: "#/components/schemas/Case" }
        count:
          type: [integer, string, "null"]
          description: |
            A whole number, which only judging reads. The batch is then `accepted` only if it has that many cases,
            with distinct names.
          examples: [50]

    # Replies

    Second: { type: integer, format: int64, minimum: 1 }
    Cell:
      type: object
      description: Counted from 1. A crash into a wall has a 0 or N + 1.
      required: [row, col]
      properties:
        row: { type: integer, minimum: 0 }
        col: { type: integer, minimum: 0 }
    Diagnostic:
      type: object
      required: [code, detail]
      properties:
        code: { type: string }
        detail: { type: string }
        line: { type: integer, minimum: 1 }
        column: { type: integer, minimum: 1 }
        pointer: { type: string, description: A JSON pointer (RFC 6901). }
    Problem:
      description: RFC 9457.
      allOf:
        - $ref: "#/components/schemas/Diagnostic"
        - type: object
          required: [title, status]
          properties: { title: { type: string }, status: { type: integer } }
    ErrorLine:
      type: string
      description: "With `Accept: text/plain`, one line: `error: CODE: DETAIL`."
      examples: ["error: count_mismatch: line 6: K is 3, but `4 4` looks like apple 4; correct K or remove the line\n"]
    Warnings:
      type: array
      description: "The codes are `skipped_note`, `skipped_key`, `duplicate_apple` and `r_read_as_right`."
      maxItems: 20
      items: { $ref: "#/components/schemas/Diagnostic" }
    Step:
      type: object
      description: The state after one second. On the last, `head` is the crash cell and the body has not moved.
      required: [second, head, tail, length, heading, event, turn]
      properties:
        second: { $ref: "#/components/schemas/Second" }
        head: { $ref: "#/components/schemas/Cell" }
        tail: { $ref: "#/components/schemas/Cell" }
        length: { type: integer, minimum: 1 }
        heading: { enum: [right, down, left, up], description: The way that it just moved. }
        event: { enum: [move, apple, wall, body] }
        turn: { enum: [L, D, null], description: The turn made after the move. }
    Simulation:
      type: object
      required: [end_second, cause, crash_cell, length, warnings]
      properties:
        end_second: { $ref: "#/components/schemas/Second" }
        cause: { enum: [wall, body] }
        crash_cell: { $ref: "#/components/schemas/Cell" }
        length: { type: integer, minimum: 1 }
        warnings: { $ref: "#/components/schemas/Warnings" }
        trace: { type: array, maxItems: 10000, items: { $ref: "#/components/schemas/Step" } }
        trace_next: { type: [integer, "null"], format: int64, description: The next page's `trace_from`. }
        puzzle:
          type: object
          description: The input, on the page from second 1.
          required: [size, apples, turns]
          properties:
            size: { type: integer, minimum: 1 }
            apples: { type: array, items: { $ref: "#/components/schemas/Cell" } }
            turns:
              type: array
              items:
                type: object
                required: [second, direction]
                properties:
                  second: { $ref: "#/components/schemas/Second" }
                  direction: { enum: [L, D] }
    AnsweredCase:
      type: object
      required: [name, error]
      properties: { name: { type: string }, error: { type: "null" } }
    FailedCase:
      type: object
      required: [name, error]
      properties: { name: { type: string }, error: { $ref: "#/components/schemas/Diagnostic" } }
    SimulationBatch:
      type: object
      required: [results]
      properties:
        results:
          type: array
          items:
            oneOf:
              - allOf:
                  - $ref: "#/components/schemas/AnsweredCase"
                  - $ref: "#/components/schemas/Simulation"
              - $ref: "#/components/schemas/FailedCase"
    Verdict:
      type: string
      description: |
        `accepted`, `wrong_answer`, or the case's `failure`.
        In a batch, `error` says that a case could not be judged, or that the cases do not match `count`.
    Suspects:
      type: array
      items:
        type: object
        required: [id, explanation, second, explains, alone]
        properties:
          id: { type: string, description: A known mistake. }
          explanation: { type: string }
          second:
            type: [integer, "null"]
            format: int64
            description: The first second whose step differs, else the end second. Null for a whole batch.
          explains: { type: integer, minimum: 1, description: How many wrong outputs it predicts. }
          alone: { type: boolean, description: "True if it explains them by itself, false if it is one of two." }
    Clues:
      type: array
      items:
        type: object
        required: [code, explanation]
        properties:
          code:
            type: string
            description: |
              `extra_text` and `exit_code`. For a whole batch also `same_output`, `no_output`, `no_answer`, `crashes`,
              `answers_too_large`, `answers_too_small`, `board_size`, `apple_count`, `turn_count`, `turn_second`,
              `game_length`, `snake_length`, `ending`, `turn_made` and `after_last_turn`. Only the commands, which
              run the program, give `reads_a_file` and `unstable`.
          explanation: { type: string, description: "A fact about the runs, and what to look at." }
    Lesson:
      type: object
      required: [id, explanation, input, expected, found, possibilities]
      properties:
        id: { type: string }
        explanation: { type: string, description: "What is new in this game, and what to look at." }
        input: { $ref: "#/components/schemas/PuzzleText" }
        expected: { $ref: "#/components/schemas/Second" }
        found: { type: [string, "null"], maxLength: 64 }
        possibilities:
          type: array
          description: The known mistakes that predict the outputs of this lesson's games, and that no right answer rules out. They are no suspects.
          items:
            type: object
            required: [id, explanation]
            properties: { id: { type: string }, explanation: { type: string } }
    Judgement:
      type: object
      required: [verdict, reason, expected, found, message, warnings, suspects, clues]
      properties:
        verdict: { $ref: "#/components/schemas/Verdict" }
        reason:
          type: [string, "null"]
          description: "For a wrong answer: `empty`, `extra_output`, `different_number` or `not_a_number`."
        expected: { $ref: "#/components/schemas/Second" }
        found: { type: [string, "null"], maxLength: 64, description: "The output: trimmed, escaped and cut." }
        message: { type: string }
        warnings: { $ref: "#/components/schemas/Warnings" }
        suspects: { $ref: "#/components/schemas/Suspects" }
        clues: { $ref: "#/components/schemas/Clues" }
    JudgementBatch:
      type: object
      required: [verdict, error, passed, total, suspects, clues, lesson, results]
      properties:
        verdict: { $ref: "#/components/schemas/Verdict" }
        error:
          description: A `count_mismatch`, if every case has passed but they are not those that `count` announces.
          oneOf:
            - $ref: "#/components/schemas/Diagnostic"
            - type: "null"
        passed: { type: integer, minimum: 0 }
        total: { type: integer, minimum: 1 }
        suspects: { $ref: "#/components/schemas/Suspects" }
        clues: { $ref: "#/components/schemas/Clues" }
        lesson:
          description: |
            The first lesson that fails, if the batch holds the games of `suite=lessons` up to it, and the outputs
            show that the game is played wrongly.
          oneOf:
            - $ref: "#/components/schemas/Lesson"
            - type: "null"
        results:
          type: array
          items:
            oneOf:
              - allOf:
                  - $ref: "#/components/schemas/AnsweredCase"
                  - $ref: "#/components/schemas/Judgement"
              - allOf:
                  - $ref: "#/components/schemas/FailedCase"
                  - { type: object, required: [verdict], properties: { verdict: { const: error } } }
    Validation:
      type: object
      required: [valid, violations, canonical]
      properties:
        valid: { type: boolean }
        violations:
          type: array
          description: "The codes are `format`, `bounds`, `duplicate_apple` and the reader's own."
          maxItems: 20
          items: { $ref: "#/components/schemas/Diagnostic" }
        canonical: { type: [string, "null"], description: "The puzzle as clean text, if it can be read." }
    SuiteKind: { type: string, enum: [public, hidden, lessons] }
    Suite:
      type: object
      required: [version, suite, seed, count, cases]
      properties:
        version: { type: string }
        suite: { $ref: "#/components/schemas/SuiteKind" }
        seed: { type: integer, format: int64 }
        count: { type: integer, minimum: 1, description: The number of cases. Send it back with them. }
        cases:
          type: array
          items:
            type: object
            required: [name, input, expected, catches]
            properties:
              name: { type: string }
              input: { $ref: "#/components/schemas/PuzzleText" }
              expected: { $ref: "#/components/schemas/Second" }
              catches: { type: array, items: { type: string }, description: The mistakes that go wrong on it. }
