# yaml-language-server: $schema=../../edgecut.schema.json
edgecut: 1
name: support-assistant
sources:
  ticket: { trust: untrusted, description: Anyone can write to the support address. }
  customers: { trust: internal, private: true }
tools:
  find_customer: { reads: [customers] }
  refund: { effects: [pay] }
sinks:
  panel: { kind: markdown, readers: staff, description: The draft that a support worker sees. }
sessions:
  assistant:
    context: [ticket]
    tools: [find_customer, refund]
    output: [panel]
