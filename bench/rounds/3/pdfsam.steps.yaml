- step: { launch: "${folder}/pdfsam.sh", see: Alternate Mix, timeout: 60s }
- step: { click: Merge }
- step: { disabled: Remove }
- step: { click: Add, appears: agenda.pdf }
- step: { click: agenda.pdf }
- step: { click: minutes.pdf, modifiers: [ shift ] }
- step: { click: Open, notSee: Recently Used }
  first: mistake
- step: { value: { target: { row: budget.pdf, column: Pages }, is: 4 } }
- step: { click: draft.pdf }
- step: { click: Remove, notSee: draft.pdf }
- step: { click: minutes.pdf }
- step: { click: Move Up, order: { column: Name, is: [ agenda.pdf, minutes.pdf, budget.pdf ] } }
  first: failed
- step: { fill: { target: { row: budget.pdf, column: Page ranges }, text: 2-3 } }
  first: failed
