- step: { open: '${url}', see: Login, timeout: 60s }
- step: { click: Login }
- step: { order: [Seal watching, Sunset cruise, Winter ferry] }
- step: { click: Trip }
- step: { fill: { target: TITLE, text: Tromsø fjord tour } }
- step: { fill: { target: SEATS, text: 18 } }
- step: { fill: { target: DEPARTURE, text: '06/14/2025, 09:30 AM' } }
- step: { check: FEATURED }
- step: { select: { target: LANGUAGES, option: Deutsch } }
- step: { select: { target: LANGUAGES, option: Français } }
- step: { click: Add stop }
- step: { fill: { target: PLACE, text: Kvaløya } }
- step: { fill: { target: MINUTES, text: 45 } }
- step: { scroll: { direction: down, until: BODY, over: MINUTES } }
- step: { fill: { target: BODY, text: Bring a warm coat and a camera. } }
  first: failed
  byHand:
    - { click: { at: [300, 735] } }
    - { type: Bring a warm coat and a camera. }
- step: { press: mod+a }
- step: { click: { icon: Bold, below: BODY } }
- step: { click: Choose an image }
- step: { disabled: Choose selected }
  first: failed
- step: { upload: { target: Upload, file: '${folder}/fjord.svg' } }
- step: { see: fjord.svg }
- step: { click: Choose selected }
- step: { click: Publish }
- step: { click: Publish now, appears: CHANGES SAVED }
- step: { click: { icon: back, near: Writing in Trips collection } }
- step: { see: { text: Tromsø fjord tour, above: Seal watching } }
  first: mistake
- step: { click: Seal watching }
- step: { value: { target: SEATS, is: 12 } }
- step: { fill: { target: SEATS, text: 16 } }
- step: { deselect: { target: LANGUAGES, option: Polski } }
- step: { click: { icon: view } }
  first: failed
  byHand:
    - { click: { at: [1250, 183] } }
- step: { scroll: { direction: down, until: Fish market } }
- step: { click: { icon: close, within: Old lighthouse } }
  first: failed
  byHand:
    - { click: { at: [1000, 500] } }
- step: { drag: { from: { text: Fish market, offset: [328, -40] }, to: { text: Sandbank, offset: [334, -45] } } }
- step: { order: [Fish market, Sandbank] }
- step: { menu: [Publish, Publish now], appears: CHANGES SAVED }
- step: { click: Writing in Trips collection }
- step: { click: Winter ferry }
- step: { click: Delete entry }
- step: { click: OK }
- step: { notSee: Winter ferry }
- step: { click: Settings }
- step: { click: General }
- step: { fill: { target: SITE NAME, text: Nordlys Båtturer } }
- step: { select: { target: CURRENCY, option: NOK } }
- step: { uncheck: BOOKINGS OPEN }
- step: { fill: { target: FOOTER, text: "Closed for winter\nДо встречи весной" } }
- step: { menu: [Publish, Publish now], appears: CHANGES SAVED }
