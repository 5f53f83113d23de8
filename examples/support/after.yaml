# yaml-language-server: $schema=../../edgecut.schema.json
edgecut: 1
include: [before.yaml]
controls:
  inert_panel: { kind: escape, on: [panel] }
  confirm_refund: { kind: approval, on: [refund] }
