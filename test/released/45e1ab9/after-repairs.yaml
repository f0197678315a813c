version: 1
service: billing
notes:
  - The form opens in place.
flows:
  create-invoice:
    kind: execution
    goal: Create an invoice for ${customer}
    confidence: 0.5
    streak: 1
    ran: hfc05814
    steps:
      - click: { text: New invoice, image: billing/new-invoice-cd4391c2.png }
      - click: { label: Customer, image: billing/customer-62fb4fbd.png }
      - type: ${customer}
      - click: { text: Store, image: billing/store-41877b9d.png }
