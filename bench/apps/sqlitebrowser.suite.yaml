service: sqlitebrowser

tests:
  - name: edits a table
    steps:
      - launch: { app: sqlitebrowser, args: ['${folder}/stock.db'] }
        see: Browse Data
        timeout: 60s
      - disabled: Write Changes
      - click: Browse Data
        appears: Bracket
      - value: { target: { row: Caster, column: stock }, is: 96 }
      - see: { text: North, count: 2 }
      - fill: { target: { row: Bracket, column: stock }, text: 57 }
      - fill: { target: { row: Hinge, column: bin }, text: East }
      - enabled: Write Changes
      - click: Write Changes
        disabled: Write Changes

  - name: changes preferences
    steps:
      - menu: [Edit, Preferences]
        appears: Default location
      - value: { target: Application style, is: Follow the desktop style }
      - select: { target: Default location, option: Remember last location }
      - select: { target: Execute SQL, option: Only display the text }
      - checked: { role: checkbox, row: Show remote options }
      - click: Data Browser
        appears: Symbol limit in cell
      - value: { target: Font size, is: 10 }
      - fill: { target: Symbol limit in cell, text: 750 }
      - check: Show images in cell
      - fill: { target: { row: Binary, column: Displayed text }, text: bytes }
      - fill: { target: Delay time (ms), text: 350 }
      - click: Save
        notSee: Symbol limit in cell
      - shell: cp .config/sqlitebrowser/sqlitebrowser.conf ${folder}
