- step: { launch: '${folder}/brewtarget.sh', see: Fermentables, timeout: 60s }
- step: { doubleClick: Brewtarget - 3.0.6 }
  first: failed
  byHand:
    - { doubleClick: { at: [640, 198] } }
- step: { menu: [File, New Recipe] }
- step: { fill: { target: Recipe name, text: Kölner Frühling } }
- step: { click: OK }
- step: { shell: 'wmctrl -r Brewtarget -b add,maximized_vert,maximized_horz' }
- step: { see: Target Batch Size }
  first: mistake
- step: { fill: { target: Target Batch Size, text: 21 } }
- step: { fill: { target: Efficiency (%), text: 74 } }
- step: { select: { target: Style, option: Kölsch } }
  first: wrong click
  byHand:
    - { press: escape }
    - { click: { at: [546, 181] } }
    - { type: Kö }
    - { press: enter }
- step: { click: { icon: add, within: Fermentables } }
  first: failed
  byHand:
    - { click: { at: [1235, 523] } }
- step: { click: Biscuit Malt }
- step: { click: Add to Recipe }
- step: { fill: { target: Enter filter, text: Pilsner } }
- step: { click: Pilsner (2 Row) Ger }
- step: { click: Add to Recipe }
- step: { click: { icon: close, within: Fermentable Database } }
  first: failed
  byHand:
    - { click: { at: [1021, 209] } }
- step: { fill: { target: { row: Pilsner, exact: false, column: Amount }, text: 4.250 kg } }
  first: failed
- step: { see: { text: 1.047, row: OG } }
  first: failed
- step: { fill: { target: { row: Biscuit Malt, column: Amount }, text: 1.200 kg } }
  first: mistake
- step: { see: { text: 78%, row: Pilsner (2 Row) Ger } }
- step: { click: { icon: remove, near: 23 srm } }
  first: failed
  byHand:
    - { click: { at: [1235, 548] } }
- step: { notSee: Biscuit Malt }
- step: { click: Extras }
- step: { selected: Extras }
- step: { fill: { target: Brewer, text: Søren Åkesson } }
- step: { fill: { target: Taste Rating, text: 38 } }
- step: { fill: { target: Primary Temp, text: 16.5 } }
- step: { fill: { target: Taste Notes, text: "Crisp and dry.\nA hint of pear." } }
  first: failed
  byHand:
    - { click: { at: [950, 300] } }
    - { type: "Crisp and dry.\nA hint of pear." }
- step: { click: Recipe }
- step: { click: Pilsner (2 Row) Ger }
- step: { click: { icon: edit } }
  first: failed
  byHand:
    - { click: { at: [1235, 573] } }
- step: { checked: Is Mashed }
- step: { fill: { target: Name, text: Pilsner Tennenmalz } }
- step: { select: { target: Type, option: Adjunct } }
- step: { fill: { target: Yield %, text: 79 } }
- step: { uncheck: Recommend Mash }
- step: { click: { icon: save, within: Fermentable Editor } }
- step: { value: { target: { row: Pilsner Tennenmalz, column: Type }, is: Adjunct } }
- step: { check: Recipe Locked }
- step: { rightClick: 'Bt: Weizen' }
- step: { menu: [Delete] }
- step: { appears: 'Delete Recipe Bt: Weizen?' }
- step: { click: Yes }
- step: { menu: [Tools, Options] }
- step: { select: { target: Color, option: EBC } }
- step: { select: { target: Temperature, option: Fahrenheit } }
- step: { click: OK }
- step: { appears: 6 ebc }
- step: { quit: brewtarget }
