service: crm
os: linux
tags: [web, native]
vars: { site: 'http://127.0.0.1:8750' }
window: { apps: [chromium, mousepad] }
before:
  - host: { run: [node, fixtures/call-api.mjs, seed, 'Globex ${run.id}'], env: { SITE: '${site}' }, capture: [id] }
after: # runs after a failure too, and after the desktop has died
  - host: { run: [node, fixtures/call-api.mjs, remove, '${id}'], env: { SITE: '${site}' } }
tests:
  - name: writes a reminder for what a customer owes
    steps:
      - open: ${site}/customer/${id}
        see: Globex ${run.id}
      - extract: { balance: { type: number, after: Balance due } }
      - launch: mousepad
      - service: editor
        do: Save a reminder for ${balance}
        file: { path: ~/reminder.txt, contains: 'Please pay ${balance}' }
      - get: ~/reminder.txt
      - activate: chromium
      - click: Mark as reminded
        appears: Reminder logged
