# yaml-language-server: $schema=edgecut.schema.json
# edgecut's own threat model. The checker, the guards and the gateway call no LLM; the lab does.
edgecut: 1
name: edgecut
include: [src/lab/models/secure.yaml]
exclude:
  # Vulnerable on purpose, or stand-ins for the benchmarks.
  - /examples
  - /bench
  # The lab's LLM client, whose sessions and tools the included file describes.
  - /src/lab/model/openai.ts
  # An MCP server with no tool of its own: it relays those of the servers that a user configures.
  - /src/enforce/gateway
