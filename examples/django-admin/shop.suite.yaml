# Start the app with: bash start.sh
service: shop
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
  - open: ${url}/admin/shop/product/
    see: Select product to change

tests:
  - name: adds a product
    steps:
      - click: Add product
        appears: Supplier
      - fill: { target: Name, text: 'Desk lamp with a brass arm, a linen shade and a dimmer on the cord' }
      - fill: { target: Code, text: DL-2040 }
      - select: { target: Category, option: Lighting }
      - select: { target: Supplier, option: Nantes Trading }
      - fill: { target: Price, text: 64.50 }
      - fill: { target: Stock, text: 7 }
      - uncheck: Active
      - fill: { target: Description, text: Takes one small bulb. }
      - check: Freight
      - select: { target: Warehouse, option: Depot 147 }
      - fill: { target: Released, text: 2027-03-18 }
      - check: Fragile
      - click: Save
        appears: was added successfully

  - name: changes a product that is far down the list
    steps:
      - click: Walnut trolley
        appears: Change product
      - value: { target: Code, is: FN-337 }
      - checked: Active
      - fill: { target: Stock, text: 250 }
      - click: Save
        appears: was changed successfully
      - fill: { target: Search, text: trolley }
      - click: Search
        appears: 3 results
      - value: { target: { row: Walnut trolley, column: Stock }, is: 250 }
      - extract: { price: { type: number, row: Walnut trolley, column: Price } }
      - assert: { that: '${price}', atLeast: 500 }

  - name: deletes two products
    steps:
      - check: { role: checkbox, row: Oak desk }
      - check: { role: checkbox, row: Oak stool }
        see: 2 of 31 selected
      - unchecked: { role: checkbox, row: Oak shelf }
      - select: { target: Action, option: Delete selected products }
      - click: Go
        appears: Are you sure
      - click: Yes, I’m sure
        appears: { matches: 'Successfully deleted \d+ products' }
      - notSee: Oak desk
