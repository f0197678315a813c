# The bar at the bottom of the page has no text to check. Its baseline is under baselines/invoices/, so this needs no model.
service: invoices
os: linux # a baseline is for one system and screen size

tests:
  - name: shows a new draft in the bar
    steps:
      - open: invoices.html
        see: Invoices
      - use: { flow: create-invoice, with: { customer: Acme, amount: 400 } }
        expect: The bar has a green, a red and a grey part
        within: [0, 770, 1280, 24]
