# DESKHAND_TOKEN=secret deskhand serve orders.workflows.yaml
service: orders
vars: { site: 'http://127.0.0.1:8750' }
beforeAll:
  - open: ${site}/orders
reset:
  - press: f5
    see: Sales orders
workflows:
  - name: add-order
    input: { customer: string }
    exists:
      - fill: { target: Search, text: '${customer}' }
        see: { text: '${customer}', column: Customer }
    steps:
      - fill: { target: Company, text: '${customer}' }
      - click: Add order
        appears: Order added
      - extract: { number: { like: SO-12345, row: '${customer}', column: Number } }
