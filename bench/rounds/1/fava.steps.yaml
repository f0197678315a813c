- step: { open: '${url}', see: Harbour House, timeout: 60s }
- step: { value: { target: { row: Groceries, column: EUR }, is: 64.50 } }
  first: failed
- step: { click: { icon: add, row: Editor } }
- step: { fill: { target: Payee, text: Bäckerei Müller } }
- step: { fill: { target: { role: field, below: Add }, text: 03/18/2024 } }
- step: { fill: { target: Narration, text: Brötchen und Kaffee } }
- step: { fill: { target: Account, text: Expenses:Food:Groceries } }
- step: { fill: { target: { label: Amount, row: Expenses:Food:Groceries }, text: 12.80 EUR } }
  first: mistake
- step: { select: { target: Account, option: Assets:Cash } }
- step: { check: continue }
- step: { click: Save }
- step: { click: Note }
- step: { fill: { target: Account, text: Liabilities:Card } }
- step: { fill: { target: Comment, text: Asked the bank for a new card } }
  first: failed
  byHand:
    - { click: { at: [700, 290] } }
    - { press: mod+a }
    - { type: Asked the bank for a new card }
- step: { uncheck: continue }
- step: { click: Save }
- step: { still: { text: 77.30, row: Groceries } }
  first: mistake
- step: { click: Journal }
- step: { see: [Bäckerei Müller, Brötchen und Kaffee, Asked the bank for a new card] }
- step: { click: Date }
- step: { order: [Opening balance, Olga Ivey, Night Ferry] }
  first: failed
- step: { click: { row: Night Ferry, column: Date } }
- step: { click: Delete }
- step: { notSee: Night Ferry }
- step: { click: 2024-02-17 }
- step: { doubleClick: { text: Birthday, exact: false } }
- step: { type: Anniversary }
- step: { click: Save }
- step: { fill: { target: Time, text: 2024-02 } }
  first: failed
  byHand:
    - { click: { at: [915, 113] } }
    - { press: mod+a }
    - { type: 2024-02 }
- step: { press: enter }
- step: { notSee: Northwind }
- step: { click: Income Statement }
- step: { click: { icon: down, leftOf: Food } }
  first: failed
  byHand:
    - { click: { at: [750, 560] } }
- step: { notSee: Restaurant }
- step: { select: { target: Monthly, option: Weekly } }
  first: failed
  byHand:
    - { click: { at: [1181, 177] } }
    - { click: { at: [1173, 283] } }
- step: { click: { icon: close, row: 2024-02 } }
  first: failed
  byHand:
    - { click: { at: [959, 113] } }
- step: { click: Query }
- step:
    { fill: { target: { role: field, leftOf: Submit }, text: 'SELECT account, sum(number) AS total GROUP BY account' } }
  first: failed
  byHand:
    - { click: { at: [900, 177] } }
    - { press: mod+a }
    - { type: 'SELECT account, sum(number) AS total GROUP BY account' }
- step: { click: Submit }
- step: { value: { target: { row: Liabilities:Card, column: total }, is: -146.50 } }
- step: { click: Editor }
- step: { type: 2024-03-20 event "location" "Kraków" }
- step: { menu: [Edit, Align Amounts] }
- step: { click: Save }
- step: { click: Events }
- step: { value: { target: { row: 2024-03-20, column: Description }, is: Kraków } }
