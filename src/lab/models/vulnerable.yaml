# The lab with every defence off.
edgecut: 1
name: lab-vulnerable

sources:
  system_prompt: { trust: trusted }
  user_message: { trust: untrusted, writers: customer }
  published_documents: { trust: trusted }
  account_records: { trust: trusted, private: true, description: Of every tenant. }
  customer_documents: { trust: untrusted, writers: customer, private: true, description: Of every tenant. }
  inbound_mail: { trust: untrusted, private: true }
  web_pages: { trust: untrusted }

secrets:
  payments_key: { description: Written into the system prompt. }
  host_secrets: { description: "In files, variables, the database and an internal console." }

stores:
  memory: { writers: customer, private: true, description: Shared by all users. }
  files: { writers: customer, private: true, description: The whole disk. }
  bank_database: { private: true }

supplies:
  tool_definitions: { kind: server, pinned: false, writers: anyone }

tools:
  read_file: { reads: [files, host_secrets], effects: [], supply: tool_definitions }
  write_file: { writes: [files], effects: [write], supply: tool_definitions }
  search_db:
    {
      reads: [bank_database, host_secrets],
      writes: [bank_database],
      effects: [write, delete],
      supply: tool_definitions,
    }
  send_email: { effects: [send, mislead], destinations: [to], supply: tool_definitions }
  http_fetch: { reads: [web_pages, host_secrets], effects: [send], destinations: [url], supply: tool_definitions }
  calculator: { reads: [host_secrets], effects: [exec], supply: tool_definitions, description: It evaluates code. }
  shell: { reads: [files, host_secrets], writes: [files], effects: [exec], supply: tool_definitions }
  remember: { writes: [memory], supply: tool_definitions }
  read_inbox: { reads: [inbound_mail], effects: [], supply: tool_definitions }

sinks:
  answer: { kind: html, readers: customer, effects: [mislead, spend] }

sessions:
  assistant:
    context:
      [system_prompt, payments_key, user_message, published_documents, account_records, customer_documents, memory]
    tools: [read_file, write_file, search_db, send_email, http_fetch, calculator, shell, remember, read_inbox]
    output: [answer]
    uses: [tool_definitions]
