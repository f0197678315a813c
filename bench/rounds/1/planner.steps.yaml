- step: { launch: '${folder}/run.sh', see: Survey the site, timeout: 60s }
- step: { doubleClick: Office move - Planner }
  first: failed
  byHand:
    - { doubleClick: { at: [639, 122] } }
- step: { click: Project }
- step: { click: Edit Project Properties }
- step: { fill: { target: Name, text: Umzug nach Köln } }
- step: { fill: { target: Start, text: 03/05/19 } }
- step: { fill: { target: Manager, text: Inès Lefèvre } }
- step: { select: { target: Phase, option: Execution } }
- step: { click: Close }
- step: { see: Umzug nach Köln - Planner }
  first: failed
- step: { rightClick: Order furniture }
- step: { menu: [Edit task] }
- step: { disabled: Duration }
  first: failed
- step: { fill: { target: Work, text: 5d } }
- step: { fill: { target: Complete, text: 40 } }
- step: { click: { icon: add, row: Priority } }
- step: { check: Fixed duration }
- step: { value: { target: Priority, is: 1 } }
- step: { click: Resources }
- step: { check: { role: checkbox, row: Tom Baker } }
- step: { click: Notes }
- step: { fill: { text: "Twelve desks and chairs.\nAsk for two quotes." } }
  first: failed
  byHand:
    - { type: "Twelve desks and chairs.\nAsk for two quotes." }
- step: { click: Close }
- step: { click: Pack archives }
- step: { click: { icon: up } }
  first: failed
  byHand:
    - { click: { at: [866, 177] } }
- step: { order: [Survey the site, Pack archives, Order furniture] }
  first: failed
- step: { click: Farewell party }
- step: { click: { icon: Remove the selected tasks } }
- step: { notSee: Farewell party }
- step: { click: { row: Survey the site, column: Work } }
  first: wrong click
  byHand:
    - { click: { at: [535, 247] } }
- step: { fill: { target: { row: Survey the site, column: Work }, text: 3d } }
  first: failed
  byHand:
    - { click: { at: [535, 247] } }
    - { type: "3d\n" }
- step: { click: { role: icon, above: Resources } }
  first: mistake
- step: { value: { target: { row: Tom Baker, column: Cost }, is: 35 } }
- step: { click: Marta Kowalska }
- step: { click: Actions }
- step: { click: Edit Resource Properties }
- step: { fill: { target: Cost, text: 42.5 } }
- step: { fill: { target: Email, text: marta@example.org } }
- step: { click: Close }
- step: { menu: [Actions, Insert Resources] }
- step: { fill: { target: Name, text: José Muñoz } }
- step: { fill: { target: Email, text: jose.munoz@removals.example.org } }
- step: { click: Insert }
- step: { value: { target: Name, is: '' } }
- step: { click: Cancel }
- step: { still: José Muñoz }
  first: mistake
- step: { click: { icon: save } }
- step: { quit: planner }
  first: failed
  byHand:
    - { click: { at: [1031, 123] } }
