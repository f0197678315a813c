service: gramps

tests:
  - name: adds a source and a repository
    steps:
      - launch: { app: env, args: ['GRAMPSHOME=${folder}', gramps, -O, Harbour] }
        see: Top Surnames
        timeout: 60s
      - see: 'Total people: 3'
      - menu: [Add, Source]
        appears: Abbreviation
      - fill: { target: Title, text: Parish register }
      - fill: { target: Author, text: St Olave }
      - fill: { target: Pub. info., text: Bound in 1911 }
      - fill: { target: Abbreviation, text: PR }
      - click: OK
        notSee: Abbreviation
      - menu: [Add, Repository]
        appears: Addresses
      - value: { target: Type, is: Library }
      - fill: { target: Name, text: County records }
      - select: { target: Type, option: Archive }
      - click: OK
        notSee: Addresses

  - name: adds a person and an event
    steps:
      - menu: [Add, Person]
        appears: Preferred Name
      - fill: { target: Given, text: Jorge }
      - fill: { target: { role: field, leftOf: Origin }, text: Pujol }
      - fill: { target: Nick, text: Jordi }
      - fill: { target: suffix, text: Jr }
      - select: { target: Gender, option: male }
      - click: OK
        notSee: Preferred Name
      - menu: [Add, Event]
        appears: Event type
      - fill: { target: Event type, text: Census }
      - fill: { target: Date, text: 1921-06-19 }
      - fill: { target: Description, text: At the harbour house }
      - click: OK
        notSee: Event type

  - name: finds people
    steps:
      - click: People
        appears: Birth Date
      - select: { target: Gender, option: male }
      - unchecked: Use regular expressions
      - click: Find
        notSee: Ivey
      - click: Sources
        appears: Publication Information
      - value: { target: { row: Parish register, column: Author }, is: St Olave }

  - name: sets preferences
    steps:
      - menu: [Edit, Preferences]
        appears: General Gramps settings
      - disabled: Enable spelling checker
      - check: Remember last view displayed
      - check: Add default source on GEDCOM import
      - value: { target: Max generations for relationships, is: 15 }
      - fill: { target: Max generations for relationships, text: 20 }
      - value: { target: Check for addon updates, is: Never }
      - select: { target: What to check, option: Updated addons only }
      - uncheck: Do not ask about previously notified addons
      - click: Close
        notSee: General Gramps settings
      - menu: [Family Trees, Quit]
        file: { path: '${folder}/gramps/gramps51/gramps.ini', contains: generation-depth=20 }
