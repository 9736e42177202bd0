# shellcheck shell=bash
# What the scripts in tests/*/run share. It leaves them in the project's root.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

root=$PWD
cache=${XDG_CACHE_HOME:-$HOME/.cache}/snake-judge
scratch=$(mktemp -d)
target=${CARGO_TARGET_DIR:-$root/target}
sample=$'6\n3\n3 4\n2 5\n5 3\n3\n3 D\n15 L\n17 D\n'
export sample

clean_up() {
    jobs -p | xargs --no-run-if-empty kill 2>/dev/null || true
    wait
    rm -rf "$scratch"
}
trap clean_up EXIT

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# expect WANTED FOUND WHAT
expect() {
    [[ $2 == "$1" ]] || fail "$3: expected '$1', found '$2'"
}

# expect_outcome CODE TEXT WHAT checks an outcome on standard input.
expect_outcome() {
    local found
    found=$(cat)
    [[ $found == *"$2"*"exit $1" ]] || fail "$3: expected '$2' and exit $1 in '$found'"
}

# wait_until COMMAND...
wait_until() {
    for _ in {1..6000}; do
        "$@" >/dev/null && return
        sleep 0.01
    done
    fail "gave up waiting until: $*"
}

# Sets $judge to the binary of `cargo test`, so that one build serves all the checks.
build() {
    cargo test --locked --quiet --no-run --test product
    judge=$target/debug/snake-judge
}

# The same for a benchmark.
build_release() {
    cargo build --release --locked --quiet
    judge=$target/release/snake-judge
}

# Installs a pinned requirements file, once, and puts its commands on the PATH.
use_python_tools() {
    local venv
    venv=$cache/venv-$(sha256sum <"$1" | cut -c1-16)
    if [[ ! -e $venv/ready ]]; then
        python3 -m venv --clear "$venv"
        "$venv/bin/pip" install --quiet --requirement "$1"
        touch "$venv/ready"
    fi
    PATH=$venv/bin:$PATH
}

# Prints the URL that a server has written to this log, once it has.
url_in() {
    for _ in {1..600}; do
        grep --only-matching --max-count=1 --no-messages 'http://[0-9.:]*' "$1" && return
        sleep 0.05
    done
    fail "no server started: $(cat "$1")"
}

# start_server ADDRESS sets $url and $server_pid.
start_server() {
    local log
    log=$(mktemp --tmpdir="$scratch")
    "$judge" serve --listen "$1" 2>"$log" &
    server_pid=$!
    url=$(url_in "$log")
    export server_pid url
}

# answer URL prints the server's answer to the puzzle on standard input.
answer() {
    curl --silent --show-error --noproxy '*' --header 'Accept: text/plain' --data-binary @- "$1/v1/simulate"
}

# recipe HEADING LANGUAGE prints the first such code block under that heading of the manual.
recipe() {
    awk -v heading="$1" -v fence='```'"$2" '
        /^#+ / && substr($0, index($0, " ") + 1) == heading { is_in_section = 1 }
        is_in_block && $0 == "```" { exit }
        is_in_block { print }
        is_in_section && $0 == fence { is_in_block = 1 }' "$root"/docs/{grading,operations,pipeline}.md
}

# oj looks online for a newer version of itself, unless its cache says that it just has.
keep_oj_offline() {
    export XDG_CACHE_HOME=$scratch/cache
    mkdir -p "$XDG_CACHE_HOME/online-judge-tools"
    jq --null-input '{time: now | floor, version: "0"} | {"online-judge-tools": ., "online-judge-api-client": .}' \
        >"$XDG_CACHE_HOME/online-judge-tools/pypi.json"
}
