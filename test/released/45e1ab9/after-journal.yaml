version: 1
service: billing
flows:
  create-an-invoice-for:
    kind: execution
    goal: Create an invoice for ${customer}
    confidence: 0.5
    streak: 1
    ran: h10c4a01
    steps:
      - click: { text: New invoice, image: billing/new-invoice-cd4391c2.png }
      - click: { label: Customer, image: billing/customer-62fb4fbd.png }
      - type: ${customer}
      - click: { text: Save, image: billing/save-811662df.png }
