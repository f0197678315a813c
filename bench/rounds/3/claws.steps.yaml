- step: { launch: '${folder}/claws.sh', see: Archive, timeout: 30s }
- step: { click: Inbox, appears: Ferry tickets }
- step: { click: You have won a prize, appears: Claim it today. }
- step: { click: { text: Trash, row: Forward }, notSee: Lucky Draw }
- step: { value: { target: { row: Garden plans, column: From }, is: Tomas Novak } }
- step: { rightClick: Archive }
- step: { menu: [Create new folder] }
- step: { fill: { target: Input the name of new folder, text: Bills } }
- step: { check: Inherit properties and processing rules from parent folder }
- step: { click: OK }
- step: { click: Invoice 2077 }
- step: { click: Invoice 2041, modifiers: [ctrl], appears: 2 items selected }
- step: { menu: [Message, Move] }
- step: { click: Bills }
- step: { click: OK, notSee: Invoice 2041 }
- step: { drag: { from: Minutes of the meeting, to: Archive } }
- step: { order: { column: Subject, is: [Garden plans, Ferry tickets] } }
- step: { click: Ferry tickets, appears: The ferry leaves Bergen at noon. }
- step: { click: Reply }
- step: { fill: { text: "Takk, Ingrid!\nWe will meet at the quay." } }
- step: { fill: { target: Subject, text: 'Re: Ferry tickets for Tromsø' } }
- step: { select: { target: 'To:', option: 'Cc:' } }
  first: failed
- step: { fill: { target: { role: field, rightOf: 'Cc:' }, text: tomas@example.test } }
  first: failed
- step: { menu: [Options, Priority, High] }
- step: { click: Send later }
- step: { select: { target: Subject, option: From } }
- step: { fill: { target: { role: field, leftOf: Clear }, text: Tomas } }
  first: failed
  byHand:
    - { click: { at: [800, 366] } }
    - { type: Tomas }
- step: { press: enter, notSee: Ferry tickets }
- step: { click: Clear, appears: Ferry tickets }
- step: { click: { icon: search } }
- step: { menu: [Configuration, Templates] }
- step: { fill: { target: Name, text: Payment made } }
  first: failed
  byHand:
    - { click: { at: [708, 177] } }
    - { type: Payment made }
- step: { fill: { target: { role: field, above: Replace }, text: The money is on its way. } }
  first: wrong click
  byHand:
    - { tripleClick: { at: [708, 393] } }
    - { press: backspace }
    - { click: { at: [640, 480] } }
    - { type: The money is on its way. }
- step: { click: Add }
- step: { click: OK }
- step: { menu: [Configuration, Preferences] }
- step: { unchecked: Check for new mail on start-up }
- step: { select: { target: Show receive dialog, option: Always } }
- step: { uncheck: Close receive dialog when finished }
- step: { click: Wrapping }
- step: { uncheck: Wrap pasted text }
- step: { fill: { target: Wrap text at, text: 66 } }
- step: { click: { icon: add, row: Wrap text at }, value: { target: Wrap text at, is: 67 } }
- step: { click: OK, notSee: Page Index }
- step: { rightClick: { text: Trash, below: Queue } }
- step: { menu: [Empty trash] }
- step: { click: { text: Empty trash, role: button }, notSee: Delete all messages in trash? }
- step: { click: Bills }
- step: { see: { text: Acme Billing, count: 2 } }
  first: failed
