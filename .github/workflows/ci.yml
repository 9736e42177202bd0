name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal --component clippy,rustfmt
      - run: rustup default 1.95
      - run: cargo test
      - run: cargo fmt --check
      - run: cargo clippy --locked --all-targets -- -D warnings

  image:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: docker build --tag snake-judge .
      - run: docker run --detach --publish 127.0.0.1:8080:8080 snake-judge
      - name: Ask for sample 1
        run: |
          answer=$(curl --silent --show-error --fail --retry 10 --retry-delay 1 --retry-all-errors \
            --header 'Accept: text/plain' --data-binary '6 3  3 4 2 5 5 3  3  3 D 15 L 17 D' 127.0.0.1:8080/v1/simulate)
          test "$answer" = 9
