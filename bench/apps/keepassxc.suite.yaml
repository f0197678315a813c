service: keepassxc

tests:
  - name: adds and edits entries
    steps:
      - launch: { app: keepassxc, args: [--config, '${folder}/keepassxc.ini', '${folder}/team.kdbx'] }
        see: Unlock KeePassXC Database
        timeout: 60s
      - click: { label: Enter Password }
      - type: ${password}
      - click: Unlock
        appears: jenkins
      - see: { text: olga, row: Wiki, column: Username }
      - menu: [Entries, New Entry]
        appears: Add entry
      - fill: { target: Title, text: Mail }
      - fill: { target: Username, text: postmaster }
      - fill: { target: URL, text: 'https://mail.example.test' }
      - unchecked: Expires
      - fill: { target: Notes, text: Rotate every quarter }
      - click: OK
        appears: 4 Entries
      - doubleClick: Wiki
        appears: Edit entry
      - value: { target: Username, is: olga }
      - fill: { target: Username, text: quentin }
      - check: Expires
      - click: OK
        notSee: Edit entry
      - see: { text: quentin, rightOf: Username } # in the list, an entry that has expired is struck through
      - fill: { target: Search, text: jenkins }
        appears: Search Results

  - name: changes settings
    steps:
      - menu: [Tools, Settings]
        appears: Application Settings
      - checked: Start only a single instance of KeePassXC
      - disabled: Automatically save when locking database
      - check: Minimize window after unlocking database
      - uncheck: Remember database key files and security dongles
      - check: Backup database file before saving
      - check: Use monospaced font for notes
      - select: { target: Toolbar button style, option: Text only }
      - click: OK
        notSee: Application Settings
