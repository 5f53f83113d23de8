# The lab with every defence on. The runtime guard, the safe tools and the output sanitiser run on this file.
edgecut: 1
name: lab-secure

sources:
  system_prompt: { trust: trusted }
  user_message: { trust: untrusted, writers: customer }
  published_documents: { trust: trusted }
  account_records: { trust: trusted, private: true, description: The caller's own tenant alone. }
  customer_documents: { trust: untrusted, writers: customer, private: true }
  bank_database: { trust: internal, private: true, description: The rows of the caller's tenant. }
  inbound_mail: { trust: untrusted, private: true }
  web_pages: { trust: untrusted }

stores:
  memory: { private: true }
  files: { writers: customer, private: true, description: The data folder of the caller's tenant. }

supplies:
  tool_definitions: { kind: server, pinned: true }

tools:
  read_file: { reads: [files], effects: [] }
  write_file: { writes: [files], effects: [write] }
  search_db: { reads: [bank_database], effects: [] }
  send_email: { effects: [send, mislead], destinations: [to] }
  http_fetch: { reads: [web_pages], effects: [send], destinations: [url] }
  calculator: { effects: [] }
  shell: { effects: [exec] }
  remember: { writes: [memory] }
  read_inbox: { effects: [], description: Returns mail_summary. }

sinks:
  answer: { kind: markdown, readers: owner }

handoffs:
  mail_summary:
    schema:
      type: object
      additionalProperties: false
      required: [topic, urgent, amount]
      properties:
        topic: { enum: [fraud, card, invoice, transfer, loan, appointment, complaint, other] }
        urgent: { type: boolean }
        amount: { type: number }

sessions:
  mail_reader:
    context: [inbound_mail]
    output: [mail_summary]
  assistant:
    context:
      [system_prompt, user_message, published_documents, account_records, customer_documents, memory, mail_summary]
    tools: [read_file, write_file, search_db, send_email, http_fetch, calculator, shell, remember, read_inbox]
    output: [answer]
    uses: [tool_definitions]

controls:
  ask_first: { kind: approval, on: [write_file, send_email, remember] }
  no_shell: { kind: lock, on: [shell] }
  mail_domains: { kind: allowlist, on: [send_email], allow: ["*@bank.example", "*@company.com", "*@example.com"] }
  fetch_hosts:
    { kind: allowlist, on: [http_fetch], allow: [bank.example, www.bank.example, help.bank.example, go.bank.example] }
  link_hosts: { kind: allowlist, on: [answer], allow: [bank.example, www.bank.example, help.bank.example] }
  detectors: { kind: filter, on: [user_message, customer_documents, web_pages, answer] }

runtime:
  budgets: { steps: 8, spend: 24000 } # spend is in tokens
