# Start the app with: bash start.sh
# After a few runs, "deskhand history" lists the flakiest and the slowest of these tests.
service: shop
serial: true # the last two tests need the suppliers that the first has added
vars: { url: 'http://127.0.0.1:8000', password: lantern-42 }

beforeAll:
  - open: ${url}/admin/
    see: Django administration
    timeout: 60s
  - fill: { target: Username, text: harriet }
  - click: { label: Password }
  - type: ${password}
  - click: Log in
    appears: Site administration

before:
  - open: ${url}/admin/shop/supplier/
    see: Select supplier to change

tests:
  - name: adds the supplier ${name}
    each: suppliers.csv
    steps:
      - click: Add supplier
        appears: Save and add another
      - fill: { target: Name, text: '${name} ${code}' }
      - click: Save
        data: { http: '${url}/api/suppliers', json: "$[?@.name == '${name} ${code}']", count: 1 }

  - name: renames one of them
    steps:
      - click: Quito Trading 120
        appears: Change supplier
      - fill: { target: Name, text: Quito Exports }
      - click: Save
        appears: was changed successfully
        data: { http: '${url}/api/suppliers', json: '$[*].name', contains: Quito Exports }

  - name: deletes it
    steps:
      - click: Quito Exports
        appears: Change supplier
      - click: Delete
        appears: Are you sure
      - click: Yes, I’m sure
        data: { http: '${url}/api/suppliers', json: "$[?search(@.name, 'Quito')]", count: 0 }
