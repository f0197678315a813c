version: 1
service: billing
vars: { url: 'http://app.test/' }
strict: true
beforeAll: [{ open: '${url}', see: Billing }]
reset: [{ open: '${url}', see: Billing }]
workflows:
  - name: create
    input: { customer: string }
    steps:
      - do: Create an invoice for ${customer}
        see: Invoice stored
        hold: 500ms
      - extract: { state: { type: text, after: Invoice } }
      - assert: { that: '${state}', equals: stored }
