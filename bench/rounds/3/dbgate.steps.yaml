- step: { open: '${url}', see: Harbour shop, timeout: 60s }
- step: { click: Harbour shop, appears: customers }
- step: { click: customers, appears: Globex }
- step: { disabled: Save }
- step: { value: { target: { row: Globex, column: credit integer }, is: 1200 } }
- step: { fill: { target: { row: Acme, column: city text }, text: Zürich } }
  first: failed
  byHand:
    - { doubleClick: { at: [930, 264] } }
    - { press: mod+a }
    - { type: "Zürich\n" }
- step: { fill: { target: { row: Globex, column: credit integer }, text: 1500 } }
- step: { click: Initech }
- step: { click: Delete row(s) }
- step: { click: New row }
- step: { fill: { target: { row: 5, column: name text }, text: Hooli } }
  first: failed
  byHand:
    - { doubleClick: { at: [845, 364] } }
    - { press: mod+a }
    - { type: "Hooli\n" }
- step: { fill: { target: { row: Hooli, column: city text }, text: Lyon } }
  first: wrong click
  byHand:
    - { doubleClick: { at: [945, 364] } }
    - { press: mod+a }
    - { type: "Lyon\n" }
- step: { click: Save }
  first: failed
  byHand:
    - { click: { at: [722, 156] } }
- step: { see: [Save changes, DELETE FROM] }
- step: { click: OK, notSee: Save changes }
- step: { order: { column: name text, is: [Acme, Globex, Umbrella, Hooli] } }
  first: failed
- step: { fill: { target: Multi column filter, text: Porto } }
- step: { press: enter, notSee: Acme }
- step: { uncheck: credit integer, notSee: 750 }
- step: { click: products, appears: Lantern }
- step: { click: Structure }
- step: { value: { target: { row: title, column: Nullability }, is: NOT NULL } }
- step: { click: Add column }
- step: { fill: { target: Column name, text: weight } }
- step: { select: { target: Data type, option: real } }
  first: failed
  byHand:
    - { click: { at: [600, 387] } }
    - { press: mod+a }
    - { type: real }
- step: { check: NOT NULL }
- step: { fill: { target: { label: Default value, exact: false }, text: 1.5 } }
- step: { click: Save, appears: Columns (4) }
- step: { click: { text: Add new, row: Indexes } }
- step: { fill: { target: Index name, text: ix_title } }
- step: { check: Is unique index }
- step: { select: { target: Add new column, option: title } }
- step: { click: Save, if: Index name }
  first: mistake
- step: { click: Alter table, appears: Save changes }
- step: { click: OK, notSee: Save changes }
- step: { rightClick: scratch }
- step: { menu: [Drop table] }
- step: { click: OK, appears: Tables (2), notSee: scratch }
- step: { click: { icon: add, rightOf: Upgrade } }
- step: { click: Query, appears: Execute }
- step:
    {
      fill:
        {
          text: "UPDATE products SET price = price * 2 WHERE (price < 100);\nSELECT title, price FROM products ORDER BY price;",
        },
    }
  first: failed
  byHand:
    - { click: { at: [900, 400] } }
    - { press: mod+a }
    - {
        type: "UPDATE products SET price = price * 2 WHERE (price < 100);\nSELECT title, price FROM products ORDER BY price;",
      }
- step: { click: Execute, appears: Lantern }
- step: { value: { target: { row: Lantern, column: price }, is: 70 } }
- step: { selected: Result 1 }
  first: failed
- step: { click: Save }
- step: { fill: { target: File name, text: Raise prices } }
- step: { click: Save, notSee: Save file }
- step: { click: { icon: forward, leftOf: customers }, appears: credit }
- step: { click: { icon: close, rightOf: Raise prices }, notSee: Execute }
  first: failed
  byHand:
    - { click: { at: [729, 122] } }
