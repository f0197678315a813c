- step: { open: '${url}', see: Superuser login, timeout: 60s }
- step: { fill: { target: Email, text: harriet@example.test } }
- step: { click: { label: Password } }
- step: { type: Tr1cky-pass! }
- step: { click: Login }
- step: { click: books }
- step: { click: { text: New record, rightOf: API Preview } }
- step: { fill: { target: title, text: Cien años de soledad } }
- step: { fill: { target: price, text: 21.95 } }
- step: { check: stocked }
- step: { select: { target: genres, option: History } }
  first: failed
  byHand:
    - { click: { at: [900, 432] } }
- step: { select: { target: genres, option: Poetry } }
- step: { click: New books record }
- step: { fill: { target: released, text: 2024-05-30 09:30:00 } }
- step: { click: New books record }
- step: { scroll: { direction: down, over: sample, amount: 10 } }
- step: { fill: { target: blurb, text: Seven generations in one village. } }
  first: wrong click
  byHand:
    - { click: { at: [900, 124] } }
    - { click: { at: [1000, 470] } }
    - { press: mod+a }
    - { type: Seven generations in one village. }
- step: { menu: [Paragraph, Headings, Heading 3] }
- step: { click: { icon: Align center, row: Heading 3 } }
  first: mistake
- step: { upload: { target: Upload new file, file: '${folder}/chapter.txt' } }
  first: failed
  byHand:
    - { click: { at: [858, 328] } }
    - { see: Other Locations }
    - { press: ctrl+l }
    - { type: '${folder}/chapter.txt' }
    - { click: { at: [1152, 771] } }
- step: { see: chapter.txt }
- step: { click: Create }
- step: { value: { target: { row: Cien años de soledad, column: price }, is: 21.95 } }
- step: { click: Night Ferry }
- step: { disabled: Save changes }
- step: { fill: { target: price, text: 16 } }
- step: { deselect: { target: genres, option: Crime } }
  first: failed
  byHand:
    - { click: { at: [524, 543] } }
- step: { click: Save changes }
- step: { check: { role: checkbox, row: Old Almanac } }
- step: { click: Delete selected }
- step: { click: Yes }
- step: { see: 'Total found: 3' }
- step: { click: price }
- step: { order: { column: title, is: [Salt Roads, Cien años de soledad, Night Ferry] } }
  first: failed
- step: { click: { icon: settings, row: API Preview } }
- step: { select: { target: { role: dropdown, row: sample }, option: Multiple } }
  first: failed
  byHand:
    - { scroll: { direction: up, over: { at: [595, 500] }, amount: 10 } }
    - { click: { at: [1120, 623] } }
    - { click: { at: [1100, 688] } }
- step: { click: New field }
- step: { click: Number }
- step: { fill: { text: pages } }
  first: failed
  byHand:
    - { press: mod+a }
    - { type: pages }
- step: { click: { icon: settings, row: pages } }
- step: { fill: { target: Max, text: 2000 } }
- step: { check: No decimals }
- step: { click: Save changes }
- step: { fill: { target: { label: Search term or filter, exact: false }, text: price > 20 } }
  first: failed
  byHand:
    - { click: { at: [850, 204] } }
    - { press: mod+a }
    - { type: price > 20 }
- step: { press: enter }
- step: { notSee: Night Ferry }
- step: { click: { icon: Settings, within: [0, 170, 75, 200] } }
- step: { fill: { target: Application name, text: Книжная лавка } }
- step: { click: Save changes }
- step: { disabled: Save changes }
