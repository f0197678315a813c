service: orders
tags: web
vars: { site: 'http://127.0.0.1:8750' }
before:
  - open: ${site}/orders
tests:
  - name: adds, approves and exports an order
    steps:
      - fill: { target: Company, text: 'Acme ${run.id}' }
      - select: { target: Market, option: Asia Pacific }
      - click: Add order
        appears: Order added
      - fill: { target: Search, text: Acme }
      - click: { text: Approve, row: 'Acme ${run.id}' }
        see: { text: Approved, row: 'Acme ${run.id}', column: Status }
      - extract:
          number: { like: SO-12345, row: 'Acme ${run.id}', column: Number }
          total: { type: number, row: 'Acme ${run.id}', column: Total }
      - click: Export
        file: { path: ~/Downloads/orders*.csv, contains: '${number},Acme ${run.id},Asia Pacific' }
      - get: ~/Downloads/orders*.csv

  - name: lists every customer
    steps:
      - scroll: { until: Zenith Travel }
        see: { text: Europe, row: Zenith Travel }

  - name: imports a file
    steps:
      - put: fixtures/new-orders.csv
      - click: Import
      - click: Home
      - click: new-orders.csv
      - click: Open
        appears: Imported 2 orders
