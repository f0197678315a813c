- step: { launch: '${folder}/qelectrotech.sh', see: Mains supply, timeout: 60s }
- step: { click: 2 - Motor control }
- step: { selected: 2 - Motor control }
  first: failed
- step: { menu: [Edit, Folio properties] }
- step: { disabled: Text Formula }
- step: { fill: { target: Columns, text: 14 } }
- step: { uncheck: { label: Display headers, row: Rows } }
- step: { fill: { target: Title, text: Démarreur étoile } }
- step: { fill: { target: Location, text: Cabinet B2 } }
- step: { fill: { target: Fixed date, text: 11/18/25 } }
  first: failed
  byHand:
    - { click: { at: [385, 368] } }
    - { press: mod+a }
    - { type: 11/18/25 }
    - { click: { at: [440, 312] } }
    - { click: { at: [385, 368] } }
    - { press: home }
    - { press: shift+right }
    - { type: 11 }
- step: { check: Multiline }
- step: { fill: { target: Text size, text: 9 } }
- step: { fill: { target: Voltage / Protocol, text: 400 V } }
- step: { select: { target: Vertical left, option: Vertical right } }
- step: { click: OK }
- step: { fill: { target: Search, text: three-phase motor } }
- step: { notSee: Hydraulic }
- step: { fill: { text: buzzer } }
- step: { click: { icon: close, rightOf: buzzer } }
  first: failed
  byHand:
    - { click: { at: [1256, 125] } }
- step: { click: { icon: Add a textfield, row: Handles } }
  first: failed
  byHand:
    - { click: { at: [1041, 61] } }
- step: { click: { text: 1 - Mains supply, offset: [100, 200] } }
- step: { type: Überlast prüfen }
- step: { click: { text: 1 - Mains supply, offset: [100, 380] } }
- step: { rightClick: 3/3 - Old sketch }
- step: { disabled: Move down this folio }
- step: { menu: [Delete this folio] }
- step: { appears: This change is irreversible. }
- step: { click: Yes }
- step: { notSee: Old sketch }
- step: { rightClick: 2/3 - Démarreur étoile }
  first: mistake
- step: { menu: [Move up this folio] }
- step: { order: [1 - Démarreur étoile, 2 - Mains supply] }
- step: { menu: [Project, Project properties] }
- step: { value: { target: { row: savedfilename, column: Value }, is: pump } }
  first: failed
- step: { fill: { target: Project title, text: Pump station Süd } }
- step: { click: { text: savedtime, offset: [0, 30] } }
- step: { type: "client\n" }
- step: { fill: { target: { row: client, column: Value }, text: Stadtwerke Ulm } }
  first: failed
- step: { click: New folio }
- step: { checked: No date }
- step: { fill: { target: Rows, text: 6 } }
- step: { fill: { target: Title, text: Terminals } }
- step: { fill: { target: Author, text: Zoë Brandt } }
- step: { click: OK }
- step: { menu: [Project, Add a folio] }
- step: { appears: 'Author: Zoë Brandt' }
  first: failed
- step: { menu: [File, Save] }
- step: { notSee: '[modified]' }
