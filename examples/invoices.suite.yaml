version: 1
service: invoices # names playbooks/invoices.yaml
vars: { customer: Acme, amount: 64.50 } # --var customer=Other overrides

before:
  - open: invoices.html # or any URL
    see: Invoices

tests:
  - name: creates an invoice
    steps:
      # The playbook has a flow for this goal. Without one, the navigator would work it out.
      - do: Create an invoice for ${customer} of ${amount}
        see: { text: Draft, row: '${customer}' }
      - see: { text: '${amount}', row: '${customer}', column: Total }

  - name: reminds the client who is late
    steps:
      - click: { text: Remind, row: Overdue }
        appears: Reminder sent to Initech
