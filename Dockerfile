ARG BUILDER=rust:1.95-slim

FROM ${BUILDER} AS build
WORKDIR /build
COPY . .
# Naming the target keeps the static flag away from build scripts and macros, which can't take it.
RUN target="$(rustc --print host-tuple)" \
 && RUSTFLAGS="-C target-feature=+crt-static" cargo build --release --locked --target "$target" \
 && cp "target/$target/release/snake-judge" /snake-judge

FROM scratch
COPY --from=build /snake-judge /snake-judge
USER 65532:65532
ENV SNAKE_JUDGE_LISTEN=0.0.0.0:8080
EXPOSE 8080
# The first check comes after one interval. `--start-interval` would need Docker 25.
HEALTHCHECK --interval=1s --timeout=5s --retries=10 CMD ["/snake-judge", "healthcheck"]
ENTRYPOINT ["/snake-judge"]
CMD ["serve"]
