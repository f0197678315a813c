service: homebank

tests:
  - name: edits an account
    steps:
      - launch: { app: homebank, args: ['${folder}/home.xhb'] }
        see: Your accounts
        timeout: 60s
      - value: { target: { row: Checking, column: Today }, is: $ 500.00 }
      - disabled: Edit & Post
      - menu: [Manage, Accounts]
        appears: Institution
      - disabled: Institution
      - click: { text: Savings, below: Account }
        enabled: Institution
      - value: { target: Currency, is: US Dollar }
      - select: { target: Type, option: Asset }
      - fill: { target: Institution, text: Harbour Bank }
      - fill: { target: Number, text: 40-2218-77 }
      - fill: { target: Start balance, text: 2450.75 }
      - unchecked: this account was closed
      - fill: { target: Notes, text: For the roof }
      - click: Close
        notSee: Institution

  - name: adds a transaction
    steps:
      - click: Add
        appears: Payment
      - disabled: Add & Keep
      - fill: { target: Date, text: 11/05/26 }
      - fill: { target: Amount, text: -64.50 }
      - select: { target: Account, option: Checking }
      - select: { target: Payment, option: Cash }
      - fill: { target: Info, text: Till 4 }
      - fill: { target: Payee, text: Bakery }
      - select: { target: Category, option: Food }
      - fill: { target: Memo, text: Birthday cake }
      - click: { text: Add, rightOf: Add & Keep }
      - click: Close
        notSee: Add & Keep
      - see: { text: 435.50, row: Checking, column: Today }
      - press: mod+s
        file: { path: '${folder}/home.xhb', contains: Birthday cake }

  - name: changes preferences
    steps:
      - menu: [Edit, Preferences]
        appears: Program start
      - checked: Load last opened file
      - uncheck: Show splash screen
      - check: Post pending scheduled transactions
      - select: { target: Range, option: Last Year }
      - fill: { target: Max items, text: 7 }
      - click: OK
        notSee: Program start
      - shell: cp .config/homebank/preferences ${folder}
