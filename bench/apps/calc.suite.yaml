service: calc

tests:
  - name: totals, sorts and saves a sheet
    steps:
      - launch: { app: soffice, args: [--calc, --norestore, '${folder}/budget.csv'] }
        see: Separator Options
        timeout: 90s
      - checked: Separated by
      - uncheck: Semicolon
      - check: Trim spaces
      - disabled: Column type
      - value: { target: From row, is: 1 }
      - click: OK
        see: Did you know?
        timeout: 60s
      - uncheck: Show tips on startup
      - click: OK
        notSee: Did you know?
      - click: { row: 1, column: D }
      - type: "Total\n=B2*C2\n=B3*C3\n=B4*C4\n=B5*C5\n"
        appears: 46.5
      - value: { target: { row: Paper, column: Total }, is: 42.5 }
      - value: { target: { row: 4, column: D }, is: 298 }
      - value: { target: { row: Toner, column: E }, is: '' }
      - click: { row: Chairs, column: Qty }
      - type: "3\n"
        appears: 447
      - click: { row: 2, column: D }
      - click: { row: 5, column: D }
        modifiers: [shift]
        appears: 'Sum: 786'
      - click: { row: 1, column: A }
      - menu: [Data, Sort]
        appears: Sort Criteria
      - select: { target: { label: Column, below: Sort Key 1 }, option: Price }
      - check: { label: Descending, nth: 1 }
      - click: OK
        see: { text: Chairs, row: 2 }
      - click: { row: 8, column: F }
      - menu: [Edit, Find and Replace]
        appears: Match case
      - disabled: Replace All
      - fill: { target: Find, text: Toner }
      - fill: { target: Replace, text: Ink }
      - check: Match case
      - click: Replace All
        appears: Search Results
      - click: Close
      - click: Close
        notSee: Match case
      - press: mod+s
        appears: Use Text CSV Format
      - click: Use Text CSV Format!
        file: { path: '${folder}/budget.csv', contains: Ink }
