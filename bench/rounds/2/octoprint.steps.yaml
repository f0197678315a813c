- step: { open: '${url}', see: Please log in, timeout: 60s }
- step: { fill: { target: Username, text: harriet } }
- step: { fill: { target: Password, text: Tr1cky-pass! } }
- step: { click: Log in }
  first: wrong click
  byHand:
    - { click: { at: [640, 361] } }
- step: { see: Setup Wizard, timeout: 40s }
- step: { click: Finish }
- step: { select: { target: Serial Port, option: VIRTUAL } }
- step: { select: { target: Baudrate, option: 115200 } }
- step: { check: Save connection settings }
- step: { click: Connect }
- step: { see: Operational }
- step: { fill: { target: { row: Tool, column: Target }, text: 205 } }
  first: wrong click
  byHand:
    - { click: { at: [745, 658] } }
    - { press: mod+a }
    - { type: 205 }
- step: { click: { icon: check, row: Tool } }
  first: failed
  byHand:
    - { click: { at: [855, 658] } }
- step: { click: { icon: down, row: Bed, column: Target } }
  first: failed
  byHand:
    - { click: { at: [887, 705] } }
- step: { click: Set ABS (100°C) }
- step: { click: { icon: delete, within: whistle.gcode } }
  first: failed
  byHand:
    - { click: { at: [365, 608] } }
- step: { click: Proceed }
- step: { notSee: whistle.gcode }
- step: { upload: { target: Upload, file: '${folder}/hinge.gcode' } }
- step: { see: hinge.gcode }
- step: { click: { icon: cut, near: bracket.gcode } }
- step: { fill: { target: 'Set destination name (Currently: bracket.gcode)', text: shelf-bracket.gcode } }
- step: { click: Rename }
- step: { click: Rename }
  first: mistake
- step: { click: Control }
- step: { selected: Control }
  first: failed
- step: { click: { icon: settings, leftOf: harriet } }
- step: { value: { target: Baudrate, is: 115200 } }
- step: { click: Printer Profiles }
- step: { click: Add Profile }
- step: { fill: { target: Name, text: Workshop } }
- step: { fill: { target: Model, text: Průša MK4 } }
- step: { click: Print bed & build volume }
- step: { check: Heated Chamber }
- step: { fill: { target: Width (X), text: 250 } }
  first: failed
  byHand:
    - { click: { at: [570, 564] } }
    - { press: mod+a }
    - { type: 250 }
- step: { check: Circular }
- step: { click: Confirm }
- step: { value: { target: { row: Workshop, column: Model }, is: Průša MK4 } }
- step: { click: { icon: star, row: Workshop } }
- step: { click: Temperatures }
- step: { fill: { target: { row: PLA, column: Extruder }, text: 195 } }
- step: { click: { icon: delete, row: ABS } }
- step: { click: GCODE Scripts }
- step: { fill: { target: After print job completes, text: "M104 S0 ; cool down\nG28 X0 Y0" } }
- step: { click: Appearance }
- step: { fill: { target: Title, text: Werkstatt Süd } }
- step: { select: { target: Color, option: green } }
- step: { uncheck: Show fuzzy print time estimates }
- step: { click: Save }
- step: { notSee: OctoPrint Settings }
