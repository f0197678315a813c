- step: { open: '${url}', see: Username, timeout: 60s }
- step: { fill: { target: Username, text: harriet } }
- step: { fill: { target: Password, text: Tr1cky-pass! } }
- step: { click: Sign in, appears: Admin, timeout: 30s }
- step: { menu: [Admin, Variables] }
- step: { order: { column: Key, is: [batch_size, legacy_bucket, region] } }
- step: { click: Add Variable }
- step: { fill: { target: Key, text: greeting } }
- step: { fill: { target: Value, text: Grüße aus Köln } }
- step: { fill: { target: Description, text: First line of mails } }
- step: { click: Save, appears: 4 Variables }
- step: { click: { icon: edit, row: batch_size } }
- step: { fill: { target: Value, text: 750 } }
- step: { click: Save, see: { text: 750, row: batch_size } }
- step: { click: { icon: delete, row: legacy_bucket } }
- step: { click: 'Yes, Delete', notSee: legacy_bucket }
- step: { click: Import Variables }
- step: { disabled: Import }
- step:
    {
      upload:
        { target: { text: Upload a JSON file containing variables, exact: false }, file: '${folder}/variables.json' },
      appears: variables.json,
    }
- step: { check: Overwrite }
  first: failed
  byHand:
    - { click: { at: [754, 446] } }
- step: { click: Import, appears: currency }
  first: failed
- step: { value: { target: { row: region, column: Value }, is: south } }
- step: { menu: [Admin, Pools], appears: default_pool }
- step: { select: { target: Name (A-Z), option: Name (Z-A) } }
- step: { order: [Experiments, Monthly reports, Default pool] }
- step: { click: { icon: edit, row: reports (4 Slots) } }
- step: { fill: { target: Slots, text: 16 } }
- step: { check: Check to include deferred tasks when calculating open pool slots }
- step: { click: Save, appears: reports (16 Slots) }
- step: { click: { icon: delete, row: scratch (2 Slots) } }
- step: { click: Delete, notSee: Experiments }
  first: mistake
- step: { menu: [Admin, Connections], appears: warehouse }
- step: { check: { role: checkbox, row: archive } }
- step: { click: Delete }
- step: { click: 'Yes, Delete', notSee: Old exports }
- step: { click: Add Connection }
- step: { fill: { target: Connection ID, text: mailer } }
- step: { select: { target: Connection Type, option: SMTP } }
- step: { fill: { target: Host, text: mail.example.test } }
- step: { fill: { target: Login, text: postmaster } }
- step: { fill: { target: Port, text: 2525 } }
- step: { scroll: { direction: down, over: Standard Fields, amount: 5 } }
- step: { fill: { target: Connection timeout, text: 45 } }
- step: { check: Disable SSL }
- step: { unchecked: Disable TLS }
- step: { click: Save, appears: 2 Connections }
- step: { value: { target: { row: mailer, column: Port }, is: 2525 } }
- step: { fill: { target: Search Connections, text: mail }, notSee: warehouse }
