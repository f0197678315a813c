service: gitea

beforeAll:
  - open: ${url}/user/login
    see: Username or Email Address
    timeout: 60s
  - fill: { target: Username or Email Address, text: harriet }
  - click: { label: Password }
  - type: ${password}
  - click: { text: Sign In, below: Remember This Device }
    appears: Repositories

tests:
  - name: creates a repository
    steps:
      - open: ${url}/repo/create
        see: New Repository
      - fill: { target: Repository Name, text: billing }
      - check: Make repository private
      - fill: { target: Description, text: Invoices and credit notes }
      - select: { target: Issue Labels, option: Default }
      - select: { target: License, option: MIT }
      - fill: { target: Default Branch, text: trunk }
      - click: Create Repository
        appears: Initial commit

  - name: opens and closes an issue
    steps:
      - open: ${url}/harriet/billing/issues
        see: New Issue
      - click: New Issue
        appears: Create Issue
      - fill: { target: Title, text: Invoice total is wrong }
      - fill: { target: Leave a comment, text: VAT is added twice }
      - click: { role: icon, rightOf: Labels }
        appears: Clear labels
      - click: duplicate
      - click: Write
        notSee: Clear labels
      - click: Create Issue
        appears: commented
      - see: { text: duplicate, below: Labels }
      - click: Close Issue
        appears: closed this issue

  - name: adds a milestone
    steps:
      - open: ${url}/harriet/billing/milestones/new
        see: New Milestone
      - fill: { target: Title, text: Spring release }
      - fill: { target: Due Date, text: 03/18/2027 }
      - click: Create Milestone
        appears: has been created

  - name: edits the profile
    steps:
      - open: ${url}/user/settings
        see: Public Profile
      - value: { target: Full Name, is: '' }
      - fill: { target: Full Name, text: Harriet Vane }
      - fill: { target: Biography, text: Keeps the books. }
      - fill: { target: Website, text: 'https://example.test/harriet' }
      - select: { target: User visibility, option: Limited }
      - check: Hide Email Address
      - click: Update Profile
        appears: Your profile has been updated
