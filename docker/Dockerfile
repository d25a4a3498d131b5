# The `linkorgs` command. Build it from the repository's root: docker build -f docker/Dockerfile .
FROM python:3.12-slim AS build
COPY . /source
RUN pip wheel --no-deps --wheel-dir /wheel /source

FROM python:3.12-slim
COPY --from=build /wheel /wheel
RUN pip install --no-cache-dir /wheel/*.whl && useradd --create-home linkorgs
USER linkorgs
WORKDIR /home/linkorgs
ENTRYPOINT ["linkorgs"]
