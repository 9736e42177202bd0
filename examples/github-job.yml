# A workflow for a student's repository, which holds a solution and a copy of examples/gate.
# Anyone who can push can also change this file, so the job is for practice, and not for grades.
on: push

jobs:
  check:
    runs-on: ubuntu-latest
    services:
      judge:
        image: YOUR_REGISTRY/snake-judge:0.8.0
        ports: ["127.0.0.1:8080:8080"]
    steps:
      - uses: actions/checkout@v6
      - run: >-
          sh gate docker run --rm --interactive --network none --mount type=bind,source=.,target=/work,readonly
          YOUR_REGISTRY/snake-judge-grader:0.8.0 run .
