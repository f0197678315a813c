version: 1
service: billing
vars: { url: 'http://app.test/' }
beforeAll: [{ open: '${url}' }]
reset: [{ open: '${url}', see: Billing }]
workflows:
  - name: create
    input: { customer: string }
    steps:
      - do: Create an invoice for ${customer}
        see: Invoice stored
      - extract: { state: { type: text, after: Invoice } }
