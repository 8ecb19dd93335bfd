# runproof as a container: docker build -t runproof .
# docs/running/deploy.md shows how to run it, and how to add a game.

FROM debian:trixie-slim AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends make \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /source
# The packages are a layer of their own, which a change to the source does not rebuild.
COPY scripts/need scripts/packages.txt scripts/
RUN scripts/need build page
COPY . .
# Naming the page makes a failure to build it an error, where plain make would go on without it.
RUN make -j"$(nproc)" page && make && strip build/runproof

FROM debian:trixie-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates libarchive13t64 libcjson1 libcurl4t64 libllhttp9.2 libpq5 libseccomp2 \
        libsodium23 libsqlite3-0 libutf8proc3 libuv1t64 libzstd1 tini zlib1g \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --home-dir /data --shell /usr/sbin/nologin runproof \
    && install -d -o runproof -g runproof /data \
    && install -d /games
COPY --from=build /source/build/runproof /usr/local/bin/runproof
COPY deploy/healthcheck /usr/local/bin/runproof-healthcheck

# Only /data and /tmp are written, so the root filesystem can be read-only. The store defaults to
# runproof.db in the working folder, which leaves RUNPROOF_STORE and RUNPROOF_STORE_FILE free.
ENV RUNPROOF_LISTEN=0.0.0.0:8080 RUNPROOF_GAMES=/games
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["runproof-healthcheck"]
# tini collects the orphans that a killed runner's own children become.
ENTRYPOINT ["tini", "-s", "--", "runproof"]
CMD ["serve"]
