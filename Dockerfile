# The first stage has Node and builds the wheel. The image gets only what is installed from it.
FROM python:3.15-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends nodejs npm
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY scripts scripts
COPY shared shared
COPY server server
COPY client client
RUN python -m venv --without-pip /app \
    && pip --python /app/bin/python install --no-cache-dir --constraint constraints.txt .

FROM python:3.15-slim
RUN useradd --uid 10001 --no-create-home game && install -d -o game -m 700 /data
COPY --from=build /app /app
ENV PATH=/app/bin:$PATH \
    ATTRIBUTE_MATCH_HOST=0.0.0.0 \
    ATTRIBUTE_MATCH_PORT=8000 \
    ATTRIBUTE_MATCH_DATA=/data
USER 10001
EXPOSE 8000
# The empty ProxyHandler ignores http_proxy, which Docker may set in every container.
HEALTHCHECK --interval=5s --timeout=3s --start-period=10s \
    CMD ["python", "-c", "import os, urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:%s/readyz' % os.environ['ATTRIBUTE_MATCH_PORT'])"]
CMD ["attribute-match", "serve"]
