service: mediawiki

tests:
  - name: signs in and writes a page
    steps:
      - open: ${url}/index.php?title=Special:UserLogin
        see: Keep me logged in
        timeout: 60s
      - fill: { target: Username, text: harriet }
      - click: { label: Password }
      - type: ${password}
      - check: Keep me logged in
      - click: { text: Log in, below: Password }
        appears: MediaWiki has been installed
      - open: ${url}/index.php?title=Harbour_rules&action=edit
        see: Creating Harbour rules
      - fill: { target: { role: field, above: Summary }, text: No wake inside the breakwater. }
      - fill: { target: Summary, text: First draft }
      - uncheck: Watch this page
      - click: Save page
        appears: View history

  - name: moves the page
    steps:
      - open: ${url}/index.php?title=Special:MovePage/Harbour_rules
        see: Move Harbour rules
      - checked: Leave a redirect behind
      - select: { target: New title, option: Help }
      - fill: { target: Reason, text: Belongs with the other guides }
      - uncheck: Leave a redirect behind
      - click: { text: Move page, below: Reason }
        appears: Move succeeded

  - name: creates and blocks an account
    steps:
      - open: ${url}/index.php?title=Special:CreateAccount
        see: Confirm password
      - fill: { target: Username, text: Quentin }
      - click: { label: Password }
      - type: ${password}
      - click: { label: Confirm password }
      - type: ${password}
      - fill: { target: Real name, text: Quentin Briggs }
      - click: { text: Create account, below: Reason (publicly logged) }
        appears: Account created
      - open: ${url}/index.php?title=Special:Block
        see: Block type
      - fill: { target: 'Username, IP address, or IP range', text: Quentin }
      - checked: Sitewide
      - disabled: Namespaces
      - check: Editing their own talk page
      - select: { target: Expiration, option: 1 week }
      - select: { target: Reason, option: Inserting false information }
      - uncheck: { label: Automatically block the last IP address, exact: false }
      - click: Block this user
        appears: Block succeeded

  - name: sets preferences
    steps:
      - click: Preferences
        appears: Basic information
      - disabled: Save
      - fill: { target: Real name, text: Harriet Vane }
        enabled: Save
      - check: She edits wiki pages
      - fill: { target: New signature, text: Harriet V. }
      - click: Editing
        appears: General options
      - check: Edit pages on double click
      - select: { target: Edit area font style, option: Serif font }
      - uncheck: Show preview before edit box
      - click: { text: Recent changes, rightOf: Editing }
        appears: Display options
      - value: { target: Days to show in recent changes, is: 7 }
      - fill: { target: Days to show in recent changes, text: 30 }
      - click: Appearance
      - select: { target: Thumbnail size, option: 180px }
      - click: Save
        appears: Your preferences have been saved
