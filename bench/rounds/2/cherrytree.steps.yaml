- step: { launch: '${folder}/cherrytree.sh', see: Travel, timeout: 60s }
- step: { click: Travel }
- step: { menu: [Tree, Add Subnode] }
- step: { checked: Rich Text }
- step: { fill: { target: Node Name, text: Tromsø } }
- step: { check: Bold }
- step: { fill: { target: Tags for Searching, text: norway winter } }
- step: { check: The Subnodes }
  first: wrong click
  byHand:
    - { click: { at: [42, 57] } }
    - { click: { at: [640, 252] } }
    - { type: Tromsø }
    - { click: { at: [466, 284] } }
    - { click: { at: [620, 524] } }
    - { type: norway winter }
    - { click: { at: [721, 557] } }
- step: { click: OK }
- step: { fill: { text: "Itinerary\nSee the northern lights från fjället." } }
  first: mistake
- step: { press: enter }
- step: { menu: [Insert, Insert Table] }
- step: { fill: { target: Rows, text: 2 } }
- step: { click: { icon: add, rightOf: Columns } }
- step: { value: { target: Columns, is: 4 } }
- step: { fill: { target: Default Width, text: 120 } }
- step: { click: OK }
- step: { doubleClick: Itinerary }
- step: { click: h1 }
- step: { doubleClick: { text: northern, exact: false } }
- step: { press: mod+b }
- step: { click: { role: icon, leftOf: Recipes, nth: 1 } }
  first: failed
  byHand:
    - { click: { at: [10, 108] } }
- step: { see: Käsespätzle }
- step: { rightClick: Old drafts }
- step: { menu: [Delete Node] }
- step: { appears: Are you sure to Delete the node 'Old drafts'? }
- step: { click: Yes }
- step: { notSee: Old drafts }
  first: failed
- step: { menu: [Tree, Node Move, Node Up] }
- step: { order: [Travel, Recipes, Käsespätzle] }
- step: { press: mod+h }
- step: { disabled: OK }
- step: { fill: { target: Search for, text: ferry } }
- step: { fill: { target: Replace with, text: night train } }
- step: { check: First in All Range }
- step: { uncheck: Show Iterated Find/Replace Dialog }
- step: { click: OK }
- step: { appears: Book the night train to Bergen. }
  first: failed
- step: { drag: { from: Käsespätzle, to: { text: Travel, above: Recipes } } }
- step: { menu: [File, Preferences] }
- step: { click: { text: Preferences, above: Import Preferences } }
- step: { fill: { target: Line Wrapping Indentation, text: -8 } }
- step: { fill: { target: Timestamp Format, text: '%d.%m.%Y' } }
- step: { check: Show Line Numbers }
- step: { click: Theme }
- step: { select: { target: Rich Text, option: user-2 } }
  first: wrong click
  byHand:
    - { click: { at: [572, 286] } }
    - { press: end }
    - { press: enter }
- step: { click: Close }
- step: { click: { icon: save } }
- step: { quit: cherrytree }
