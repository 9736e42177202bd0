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
# The default JDK of Ubuntu 22.04 is 11, but it has later ones.
jdk=default-jdk-headless
for newer in openjdk-17-jdk-headless openjdk-21-jdk-headless; do
    if apt-get install --simulate "$newer" >/dev/null 2>&1; then jdk=$newer; fi
done
DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends "$jdk" g++ nodejs python3

# require TOOL OLDEST_VERSION ITS_ANSWER stops the set-up if right programs could get 0.
require() {
    local found
    found=$(grep --only-matching --extended-regexp '[0-9]+(\.[0-9]+)*' <<<"$3" | head --lines 1)
    if ! printf '%s\n' "$2" "$found" | sort --version-sort --check=quiet; then
        echo "$1 is version $found here, and students' programs may need $2 or later." >&2
        echo "Choose a newer base image, or have setup.sh install a newer $1." >&2
        echo "If nobody uses that language, remove the line 'require $1' from setup.sh." >&2
        exit 1
    fi
}
require g++ 10 "$(g++ -dumpversion)"
require javac 17 "$(javac -version 2>&1)"
require python3 3.10 "$(python3 --version)"
require node 18 "$(node --version)"
