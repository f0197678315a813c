- step: { open: '${url}', see: Login, timeout: 60s }
- step: { click: Login }
- step: { fill: { target: Username, text: harriet } }
- step: { click: { label: Password } }
- step: { type: Tr1cky-pass! }
- step: { click: { text: Login, role: button } }
- step: { see: Logout }
- step: { menu: [Server, Settings] }
- step: { fill: { target: Name, text: Sjöjungfrun } }
- step: { fill: { target: Call Sign, text: SFB-4071 } }
- step: { select: { target: Ship Type, option: Sailing } }
- step: { fill: { target: Draft, text: 1.85 } }
- step: { fill: { target: Height, text: 16.4 } }
- step: { click: Save }
- step: { see: Vessel changed }
- step: { click: OK }
- step: { click: Nautical Imperial (UK) }
- step: { selected: Nautical Imperial (UK) }
  first: failed
- step: { click: Data Connections }
- step: { click: Add }
- step: { fill: { target: ID, text: regatta-replay } }
- step: { select: { target: Data Type, option: File Stream } }
- step: { select: { target: { label: Data Type, nth: 2 }, option: Signal K } }
- step: { fill: { target: File Name, text: regatta.log } }
- step: { uncheck: Enabled }
- step: { check: Override timestamps }
  first: failed
- step: { click: Apply }
- step: { scroll: { direction: up, until: old-plotter } }
- step: { value: { target: { row: regatta-replay, column: Data Type }, is: FileStream/SignalK } }
- step: { click: old-plotter }
- step: { click: Delete }
- step: { select: { target: Path, option: design.draft } }
  first: failed
  byHand:
    - { click: { at: [420, 580] } }
    - { type: design.draft }
    - { press: enter }
- step: { click: { icon: delete, row: design.draft } }
  first: failed
  byHand:
    - { scroll: { direction: up, over: { at: [215, 450] }, amount: 10 } }
    - { click: { at: [1087, 761] } }
- step: { notSee: design.draft }
- step: { click: Plugin Config }
- step: { fill: { target: Search, text: provider } }
- step: { click: { icon: settings, row: Resources Provider (built-in) } }
- step: { uncheck: { role: checkbox, above: /signalk/v2/api/resources/waypoints } }
- step: { click: Save Configuration }
- step: { menu: [Security, Users] }
  first: failed
  byHand:
    - { scroll: { direction: down, over: { at: [100, 570] }, amount: 1 } }
    - { click: { at: [70, 674] } }
- step: { click: olga }
- step: { value: { target: Permissions, is: Read Only } }
- step: { select: { target: Permissions, option: Admin } }
- step: { click: Apply }
- step: { see: User updated }
- step: { click: OK }
- step: { value: { target: { row: olga, column: Type }, is: Admin } }
