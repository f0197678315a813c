version: 1
service: billing
flows:
  create-an-invoice-for:
    kind: execution
    goal: Create an invoice for ${customer}
    confidence: 0.5
    streak: 1
    ran: he3221ea
    learntChecks: h2c40835
    steps:
      - click: { text: New invoice, image: billing/new-invoice-cd4391c2.png }
        see: Customer
      - fill: { target: { label: Customer, image: billing/customer-62fb4fbd.png }, text: "${customer}" }
      - click: { text: Save, image: billing/save-811662df.png }
