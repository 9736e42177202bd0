#!/usr/bin/env bash
# Gradescope runs this once, when it builds the autograder's image. Upload it in a zip with
# `run_autograder`, a static `snake-judge` binary, and a file `seed` with the class's secret seed.
set -euo pipefail
cd /autograder/source

if [[ ! -s seed ]]; then
    echo "add a file 'seed' with a secret number to the autograder's zip" >&2
    exit 1
fi
install --mode 755 snake-judge /usr/local/bin/snake-judge

apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
    default-jdk-headless g++ nodejs python3
