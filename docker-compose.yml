# Neo4j and its Browser, for this machine only. See docs/neo4j.md.
#
#   export NEO4J_PASSWORD=...    # yours: 8 characters or more, with no slash
#   docker compose up --detach --wait
name: ull-graph

services:
  neo4j:
    image: neo4j:5.26.30-community
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set it to a password of your own, of at least 8 characters}
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 1g
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_browser_remote__content__hostname__whitelist: 127.0.0.1,localhost,guides.neo4j.com
      NEO4J_browser_post__connect__cmd: style http://127.0.0.1:7475/style.grass; play http://127.0.0.1:7475/guide.html
    volumes:
      - data:/data
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 12
      start_period: 60s
    stop_grace_period: 60s  # time for a checkpoint after a big ingest

  # Browser loads a style and a guide only over HTTP.
  guide:
    image: python:3.12-alpine
    command: [python, /ull/browser/serve.py, --host, 0.0.0.0]  # within the container; the port below is local
    init: true
    ports:
      - 127.0.0.1:7475:7475
    volumes:
      - ./browser:/ull/browser:ro
      - ./cypher/library:/ull/cypher/library:ro

volumes:
  data:
