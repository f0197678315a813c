# Edit this file freely. Deskhand updates the scores, and keeps your comments and layout.
version: 1
service: invoices
notes:
  - A new invoice is saved as a draft.
flows:
  create-invoice:
    goal: Create an invoice for ${customer} of ${amount}
    steps:
      - click: New invoice
      - click: { label: Customer }
      - type: ${customer}
      - click: { label: Amount }
      - type: ${amount}
      - click: Save
