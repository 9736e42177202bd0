# shellcheck shell=bash
# Starts and stops a Docker engine with a socket, a store and settings of the test's own.
# shellcheck source=tests/support/lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/../support/lib.sh"

debian=$cache/debian-13
docker_files=$cache/docker-of-debian-13

# No image can be pulled, so a minimal Debian 13 takes the place of the base images. It also supplies the engine.
download_debian_and_docker() {
    [[ ! -e $docker_files/ready ]] || return 0
    local mirror package
    # shellcheck disable=SC2016 # apt expands these
    read -r _ mirror < <(apt-get indextargets --format '$(CODENAME) $(REPO_URI)' 'Label: Debian' 'Component: main' | sort)
    rm -rf "$debian" "$docker_files"
    mkdir -p "$debian" "$docker_files"
    debootstrap --variant=minbase trixie "$debian" "$mirror" >"$scratch/debootstrap.log"
    # runc is the host's, since the newer one needs a newer glibc.
    chroot "$debian" sh -c 'cd /tmp && apt-get download --quiet=2 docker.io docker-cli docker-buildx containerd tini'
    for package in "$debian"/tmp/*.deb; do
        dpkg --extract "$package" "$docker_files"
        rm "$package"
    done
    touch "$docker_files/ready"
}

# start_engine STORE FLAG...
start_engine() {
    export PATH=$docker_files/usr/bin:$docker_files/usr/sbin:$PATH
    export DOCKER_HOST=unix://$scratch/docker.sock DOCKER_CONFIG=$scratch/docker
    unset DOCKER_CONTEXT BUILDX_BUILDER BUILDX_CONFIG
    mkdir "$DOCKER_CONFIG"
    ln -s "$docker_files/usr/libexec/docker/cli-plugins" "$DOCKER_CONFIG"
    echo '{}' >"$DOCKER_CONFIG/daemon.json"
    # With a `/run` of its own, the engine finds no containerd of the host's.
    unshare --mount sh -c 'mount -t tmpfs tmpfs /run && exec dockerd "$@"' dockerd \
        --host "$DOCKER_HOST" --config-file "$DOCKER_CONFIG/daemon.json" --data-root "$1" \
        --exec-root /run/docker --pidfile /run/docker.pid "${@:2}" >"$scratch/engine.log" 2>&1 &
    engine_pid=$!
    until docker version >/dev/null 2>&1; do
        kill -0 "$engine_pid" || fail "the engine has not started: $(tail "$scratch/engine.log")"
        sleep 0.1
    done
}

stop_engine() {
    kill "$engine_pid"
    wait "$engine_pid"
}

# as_printed SCRIPT runs commands of the manual. Only a build gets a further flag: the engine that builds has no
# bridge, and a later build finds its cache only with the same flag.
as_printed() {
    # shellcheck disable=SC2016 # the script expands these
    local docker='docker() { [ "$1" != build ] || set -- "$@" --network host; command docker "$@"; }'
    sh -ec "$docker; $1"
}
