- step: { launch: '${folder}/run.sh', see: Middlemarch, timeout: 60s }
- step: { disabled: Save }
- step: { click: Add Entry }
- step: { click: New Entry }
- step: { fill: { target: Title, text: Cien años de soledad } }
- step: { fill: { target: Author, text: Gabriel García Márquez } }
- step: { select: { target: Binding, option: Paperback } }
- step: { fill: { target: Purchase Price, text: 12.50 } }
- step: { click: Publishing }
- step: { fill: { target: Publication Year, text: 1967 } }
- step: { fill: { target: Pages, text: 417 } }
- step: { fill: { target: ISBN#, text: 0307474720 } }
- step: { click: Personal }
- step: { check: Read }
- step: { click: { icon: star, row: Rating, nth: 4 } }
- step: { click: { text: Plot Summ, exact: false } }
  first: failed
  byHand:
    - { click: { at: [840, 257] } }
- step: { selected: Plot Summary }
- step:
    {
      fill:
        {
          target: { role: field, below: Plot Summary },
          text: 'Seven generations of one family live and die in the town of Macondo, which their ancestor founded.',
        },
    }
- step: { click: Save Entry }
- step: { see: ['Márquez, Gabriel García', 'Total entries: 5'] }
- step: { click: Close }
- step: { click: { icon: forward, leftOf: 'Lem, Stanisław' } }
  first: failed
  byHand:
    - { click: { at: [11, 129] } }
- step: { rightClick: Walden }
- step: { menu: [Delete Entry] }
- step: { click: Delete }
- step: { notSee: 'Thoreau, Henry' }
- step: { rightClick: { text: Solaris, column: Title } }
- step: { menu: [Check-out] }
- step: { fill: { target: Lend to, text: Zoë Brandt } }
- step: { fill: { target: Due date, text: 15 } }
- step: { select: { target: { role: dropdown, row: Due date }, option: March } }
- step: { fill: { target: { role: field, row: Due date, nth: 2 }, text: 2040 } }
  first: failed
  byHand:
    - { click: { at: [728, 413] } }
    - { press: ctrl+a }
    - { type: 2040 }
- step: { fill: { target: Note, text: "Cover is torn.\nReturn by post." } }
- step: { click: OK }
- step: { click: Settings }
- step: { click: Configure Tellico }
- step: { uncheck: Auto capitalize titles and names }
- step: { check: Store images in directory relative to data file }
- step: { fill: { target: Articles, text: the; el; la } }
- step: { click: OK }
- step: { click: OK }
  first: mistake
- step: { select: { target: { role: dropdown, rightOf: Reports }, option: Genre } }
- step: { click: Title }
- step: { order: { column: Title, is: [Cien años de soledad, Middlemarch, Silent Spring, Solaris] } }
  first: failed
- step: { fill: { target: Filter here, text: carson } }
- step: { see: 'Total entries: 4 (1 filtered)' }
- step: { click: Loans }
- step: { appears: Zoë Brandt }
- step: { quit: tellico }
  first: failed
  byHand:
    - { press: ctrl+q }
