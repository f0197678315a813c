service: wagtail

beforeAll:
  - open: ${url}/admin/login/
    see: Sign in to Wagtail
    timeout: 60s
  - fill: { target: Username, text: harriet }
  - click: { label: Password }
  - type: ${password}
  - check: Remember me
  - click: Sign in
    appears: Search all pages

tests:
  - name: adds a user
    steps:
      - open: ${url}/admin/users/
        see: Access level
      - click: Add a user
        appears: First Name
      - fill: { target: Username, text: quentin }
      - fill: { target: Email, text: quentin@example.test }
      - fill: { target: First Name, text: Quentin }
      - fill: { target: Last Name, text: Briggs }
      - click: { label: Password }
      - type: ${password}
      - click: { label: Password confirmation }
      - type: ${password}
      - click: Roles
        appears: Moderators
      - unchecked: Administrator
      - check: Editors
      - click: Create
        appears: Quentin Briggs
      - value: { target: { row: Quentin Briggs, column: Username }, is: quentin }

  - name: adds a redirect
    steps:
      - open: ${url}/admin/redirects/add/
        see: Redirect from
      - fill: { target: Redirect from, text: /old-prices }
      - value: { target: From site, is: All sites }
      - checked: Permanent
      - uncheck: Permanent
      - fill: { target: Redirect to any URL, text: 'https://example.test/prices' }
      - click: Create
        appears: added

  - name: edits the account
    steps:
      - open: ${url}/admin/account/
        see: Name and Email
      - value: { target: Email, is: harriet@example.test }
      - value: { target: First Name, is: '' }
      - fill: { target: First Name, text: Harriet }
      - fill: { target: Last Name, text: Vane }
      - select: { target: Current time zone, option: 'Europe/Lisbon: GMT+0 (Western European Standard Time)' }
      - click: Save
        appears: successfully
