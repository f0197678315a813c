version: 1
service: billing
vars: { customer: Acme, url: 'http://app.test/' }
timeout: 5s
before:
  - open: ${url}
tests:
  - name: creates an invoice
    tags: [smoke]
    steps:
      - do: Create an invoice for ${customer}
        see: Invoice stored
  - name: shows the list
    steps:
      - expect: The list has "Globex"
  - name: edits a client
    steps:
      - click: { text: Edit, row: Initech }
        see: Editing Hooli
        timeout: 1s
