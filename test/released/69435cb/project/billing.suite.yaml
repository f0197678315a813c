version: 1
service: billing
vars: { customer: Acme, url: 'http://app.test/' }
timeout: 5s
strict: true
autoScroll: false
before:
  - open: ${url}
    see: Billing
tests:
  - name: creates an invoice
    tags: [smoke]
    steps:
      - do: Create an invoice for ${customer}
        see: Invoice stored
  - name: shows the list
    steps:
      - expect: The list has "Globex"
      - see: { text: Edit, count: 2 }
        soft: true
      - assert: { that: '${customer}', equals: Acme }
  - name: edits a client
    steps:
      - click: { text: Edit, rightOf: Initech }
        see: Editing Hooli
        timeout: 1s
  - name: edits another client
    steps:
      - click: { text: Edit, row: Globex }
        appears: { matches: 'Editing \w+' }
        never: { text: Error, for: 500ms }
        hold: 500ms
        prove: false
