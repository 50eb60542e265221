# Two nodes behind nginx, on one Redis. See docs/operators/install.md.

x-node: &node
  build: .
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  ulimits:
    nofile: 65536
  environment:
    ATTRIBUTE_MATCH_REDIS: redis://redis:6379
    ATTRIBUTE_MATCH_TRUSTED_PROXY: 172.30.57.10 ${OUTER_PROXY:-}
    ATTRIBUTE_MATCH_PUBLIC_URL: ${PUBLIC_URL:-}
    ATTRIBUTE_MATCH_METRICS_TOKEN: ${METRICS_TOKEN:-}
    ATTRIBUTE_MATCH_LOG_JSON: "true"
  depends_on:
    redis: { condition: service_healthy }

services:
  nginx:
    image: nginx:stable-alpine
    restart: unless-stopped
    user: nginx
    ports: ["${LISTEN:-8000}:8080"]
    ulimits:
      nofile: 65536
    volumes: ["./deploy/nginx.conf:/etc/nginx/nginx.conf:ro"]
    networks:
      front: { ipv4_address: 172.30.57.10 }
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
      interval: 5s
    depends_on:
      node1: { condition: service_healthy }
      node2: { condition: service_healthy }

  # nginx looks these up once, so a node that is replaced must keep its address.
  node1:
    <<: *node
    networks:
      front: { ipv4_address: 172.30.57.11 }
      back: {}

  node2:
    <<: *node
    networks:
      front: { ipv4_address: 172.30.57.12 }
      back: {}

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    command: [redis-server, /etc/redis.conf]
    volumes: ["./deploy/redis.conf:/etc/redis.conf:ro", "redis-data:/data"]
    networks: [back]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 2s
      # Redis answers LOADING until it has read its file. Nodes wait for that, and it is no failure.
      start_period: 10m

networks:
  front:
    ipam:
      config: [{ subnet: 172.30.57.0/24 }]
  back:
    internal: true

volumes:
  redis-data:
