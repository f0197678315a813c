service: trac

tests:
  - name: manages components
    steps:
      - open: ${url}/admin/ticket/components
        see: Manage Components
        timeout: 60s
      - fill: { target: Name, text: Billing }
      - fill: { target: Owner, text: olga }
      - click: { text: Add, rightOf: Owner }
        appears: has been added
      - value: { target: { row: Billing, column: Owner }, is: olga }
      - disabled: Remove selected items
      - check: { role: checkbox, row: component2 }
        enabled: Remove selected items
      - click: Remove selected items
        notSee: component2
      - check: { role: radio, row: component1 }
      - click: Apply changes
        appears: saved

  - name: files and resolves a ticket
    steps:
      - click: NEW TICKET
        appears: Create New Ticket
      - fill: { target: Summary, text: Invoice total is wrong }
      - value: { target: Reporter, is: anonymous }
      - fill: { target: Description, text: VAT is added twice }
      - select: { target: Type, option: task }
      - select: { target: Priority, option: critical }
      - select: { target: Component, option: Billing }
      - fill: { target: Keywords, text: vat }
      - fill: { target: Cc, text: quentin }
      - click: Create ticket
        appears: Modify Ticket
      - click: Modify Ticket
      - check: resolve as
      - select: { target: resolve as, option: duplicate }
      - click: Submit changes
        appears: closed

  - name: sets preferences
    steps:
      - open: ${url}/prefs
        see: Full name
      - fill: { target: Full name, text: Harriet Vane }
      - fill: { target: Email address, text: harriet@example.test }
      - click: Save changes
        appears: saved
