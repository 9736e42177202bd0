# A workflow for a student's repository, which holds snake.py and grade_over_http.py.
# The server draws a new seed for each run. A secret seed would not stay secret, because anyone
# who can push can make this job print it. So the job is for practice, and not for grades.
on: push

jobs:
  check:
    runs-on: ubuntu-latest
    services:
      judge:
        image: YOUR_REGISTRY/snake-judge:0.5.0
        ports: ["8080:8080"]
    steps:
      - uses: actions/checkout@v6
      - run: python3 grade_over_http.py --url http://localhost:8080 -- python3 snake.py
