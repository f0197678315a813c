- step: { launch: '${folder}/run.sh', see: Quicksort, timeout: 60s }
- step: { value: { target: { row: Quicksort, column: year }, is: 1962 } }
- step: { click: BibTeX }
- step: { click: New entry }
- step: { click: Article }
- step: { appears: Added new 'article' entry }
- step: { fill: { target: Author, text: Kurt Gödel } }
  first: failed
  byHand:
    - { click: { at: [700, 450] } }
    - { type: Kurt Gödel }
- step: { fill: { target: Title, text: Über formal unentscheidbare Sätze } }
  first: failed
  byHand:
    - { click: { at: [700, 540] } }
    - { type: Über formal unentscheidbare Sätze }
- step: { fill: { target: Journal, text: Monatshefte für Mathematik } }
- step: { fill: { target: Year, text: 1931 } }
- step: { fill: { target: Bibtexkey, text: Goedel1931 } }
- step: { click: Optional fields }
- step: { value: { target: { row: Gödel, column: bibtexkey }, is: Goedel1931 } }
- step: { fill: { target: Pages, text: 173--198 } }
  first: failed
  byHand:
    - { click: { at: [350, 590] } }
    - { press: ctrl+a }
    - { type: 173--198 }
- step: { fill: { target: Number, text: 1 } }
- step: { click: Select }
- step: { click: December }
  first: failed
  byHand:
    - { click: { at: [900, 470] } }
    - { click: { at: [1210, 541] } }
    - { scroll: { direction: down, over: { at: [1210, 630] }, amount: 5 } }
    - { click: { at: [1210, 681] } }
- step: { value: { target: Month, is: '#dec#' } }
  first: failed
- step: { click: { icon: close, leftOf: Required fields } }
- step: { see: 'Monatshefte für Mathematik, 1931, 173-198' }
  first: failed
- step: { click: Quicksort }
- step: { click: { icon: delete } }
- step: { check: Disable this confirmation dialog }
- step: { click: Yes }
- step: { notSee: Hoare1962 }
- step: { rightClick: Literate Programming }
- step: { menu: [Change entry type, Book] }
- step: { click: File }
- step: { upload: { target: Import into current database, file: '${folder}/more.bib' } }
  first: failed
  byHand:
    - { click: { at: [130, 253] } }
    - { see: Files of Type }
    - { type: "${folder}/more.bib\n" }
- step: { checked: { role: checkbox, row: Shannon } }
- step: { uncheck: Generate keys }
- step: { click: OK }
- step: { menu: [File, Database properties] }
- step: { fill: { target: General file directory, text: pdfs } }
- step: { check: Save entries ordered as specified }
- step: { select: { target: Primary sort criterion, option: year } }
- step: { check: { label: Descending, row: Primary sort criterion } }
  first: failed
- step: { click: OK }
- step: { click: author/editor }
- step: { order: { column: author/editor, is: [Shannon, Codd, Gödel, Knuth, Turing] } }
  first: failed
- step: { click: { row: Turing, column: ranking } }
- step: { click: { text: Clear rank, offset: [0, 104] } }
- step: { fill: { target: Search, text: relational } }
- step: { see: Found 1 results }
  first: failed
- step: { click: { icon: close, row: Filter } }
  first: failed
  byHand:
    - { click: { at: [376, 104] } }
- step: { click: { icon: save, nth: 1 } }
- step: { appears: Saved database }
- step: { menu: [File, Quit] }
