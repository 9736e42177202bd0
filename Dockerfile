FROM rust:1.95-slim AS build
WORKDIR /build
# Naming the target keeps the static flag away from build scripts and macros, which can't take it.
ENV RUSTFLAGS="-C target-feature=+crt-static" CARGO_BUILD_TARGET=host-tuple

# The dependencies have a layer of their own, which a change to the sources leaves alone.
COPY Cargo.toml Cargo.lock ./
RUN mkdir src && echo 'fn main() {}' >src/main.rs && touch src/lib.rs \
 && cargo build --release --locked

# Cargo goes by dates, and the real sources may be older than the empty ones above.
COPY . .
RUN touch src/main.rs src/lib.rs \
 && cargo build --release --locked \
 && cp target/*/release/snake-judge /snake-judge

# For `snake-judge grade` and `run`. Build it with `--target grader`.
FROM debian:13-slim AS grader
RUN apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
    g++ nodejs openjdk-25-jdk-headless python3 \
 && rm -rf /var/lib/apt/lists/*
COPY --from=build /snake-judge /usr/local/bin/snake-judge
WORKDIR /work
ENTRYPOINT ["snake-judge"]
CMD ["grade", "--help"]

# The service. As the last stage, it is the default.
FROM scratch
COPY --from=build /snake-judge /snake-judge
USER 65532:65532
ENV SNAKE_JUDGE_LISTEN=0.0.0.0:8080
EXPOSE 8080
# The first check comes after one interval. `--start-interval` would need Docker 25.
HEALTHCHECK --interval=5s --timeout=5s --retries=3 CMD ["/snake-judge", "healthcheck"]
ENTRYPOINT ["/snake-judge"]
CMD ["serve"]
