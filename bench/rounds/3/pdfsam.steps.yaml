- step: { launch: '${folder}/pdfsam.sh', see: Alternate Mix, timeout: 60s }
- step: { click: Merge }
- step: { disabled: Remove }
- step: { click: Add, appears: agenda.pdf }
- step: { click: agenda.pdf }
- step: { click: minutes.pdf, modifiers: [shift] }
- step: { click: Open, notSee: Recently Used }
  first: mistake
- step: { value: { target: { row: budget.pdf, column: Pages }, is: 4 } }
- step: { click: draft.pdf }
- step: { click: Remove, notSee: draft.pdf }
- step: { click: minutes.pdf }
- step: { click: Move Up, order: { column: Name, is: [agenda.pdf, minutes.pdf, budget.pdf] } }
  first: failed
- step: { fill: { target: { row: budget.pdf, column: Page ranges }, text: 2-3 } }
  first: failed
  byHand:
    - { click: { at: [1170, 201] } }
    - { click: { at: [300, 255] } }
    - { click: { at: [1170, 255] } }
    - { press: mod+a }
    - { type: "2-3\n" }
- step: { check: Add a blank page if page number is odd }
- step: { check: Add a footer }
- step: { select: { target: Table of contents, option: Generate from file names } }
- step: { fill: { target: Destination file, text: '${folder}/out/pack.pdf' } }
  first: failed
  byHand:
    - { click: { at: [800, 648] } }
    - { press: mod+a }
    - { type: '${folder}/out/pack.pdf' }
- step: { click: Run, file: '${folder}/out/pack.pdf' }
- step: { see: Completed }
- step: { click: { icon: home }, appears: Alternate Mix }
- step: { click: Split, appears: Split settings }
- step: { fill: { target: Select or drag and drop the PDF you want to split, text: '${folder}/budget.pdf' } }
- step: { check: Split after the following page numbers }
- step: { fill: { target: Split after the following page numbers, text: '1,3' } }
- step: { fill: { target: Generated PDF documents name prefix, text: part_ } }
- step: { click: Show advanced settings }
- step: { uncheck: Compress output file/files }
- step: { select: { target: Output PDF version, option: Version 1.7 } }
- step: { fill: { target: { role: field, leftOf: Browse }, text: '${folder}/out' } }
  first: failed
  byHand:
    - { click: { at: [800, 444] } }
    - { press: mod+a }
    - { type: '${folder}/out' }
- step: { click: Run, appears: The selected directory is not empty }
  first: mistake
  byHand:
    - { click: { at: [780, 337] } }
- step: { click: Rename, appears: Completed }
- step: { click: { icon: Rotate the pages of multiple PDF documents. }, appears: Rotate settings }
  first: failed
  byHand:
    - { click: { at: [80, 373] } }
- step: { fill: { target: Select a directory, text: '${folder}/out' } }
  first: failed
  byHand:
    - { click: { at: [800, 552] } }
    - { press: mod+a }
    - { type: '${folder}/out' }
- step: { select: { target: Rotate, option: Odd pages } }
- step: { select: { target: 90 degrees clockwise, option: 180 degrees clockwise } }
- step: { check: Overwrite if already exists }
- step: { click: Add, appears: minutes.pdf }
- step: { doubleClick: minutes.pdf, value: { target: { row: minutes.pdf, column: Pages }, is: 3 } }
- step: { click: Run, appears: Completed }
- step: { rightClick: minutes.pdf }
- step: { menu: [Remove], appears: Drag and drop PDF files here }
- step: { click: { icon: home } }
- step: { click: { icon: settings } }
- step: { disabled: Save default workspace on exit }
- step: { fill: { target: Log register rows, text: 350 } }
- step: { select: { target: Startup module, option: Rotate } }
- step: { check: Manually selected }
  first: failed
  byHand:
    - { click: { at: [606, 395] } }
- step: { uncheck: Ask for a confirmation when clearing the selection table }
- step: { quit: '${folder}/pdfsam.sh' }
  first: failed
  byHand:
    - { press: alt+f4 }
    - { shell: sleep 3 }
