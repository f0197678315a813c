- step: { open: '${url}', see: Username, timeout: 60s }
- step: { fill: { target: Username, text: harriet } }
- step: { fill: { target: Password, text: Tr1cky-pass! } }
  first: failed
  byHand:
    - { click: { at: [1040, 416] } }
    - { press: mod+a }
    - { type: Tr1cky-pass! }
- step: { click: Login }
- step: { order: { column: Name, is: [accounts, scratch] } }
- step: { click: accounts }
- step: { check: { role: checkbox, row: draft-notes.txt } }
  first: failed
- step: { click: Delete }
- step: { click: Delete }
- step: { click: Upload }
- step: { upload: { target: Upload File, file: '${folder}/price-list.csv' } }
- step: { see: { text: price-list.csv, column: Name } }
- step: { click: { icon: close, row: price-list.csv } }
  first: failed
  byHand:
    - { click: { at: [1199, 255] } }
- step: { click: { icon: settings, row: Start typing to filter objects in the bucket } }
- step: { click: { icon: edit, rightOf: Quota } }
- step: { check: Enabled }
  first: failed
  byHand:
    - { click: { at: [912, 442] } }
- step: { fill: { target: Quota, text: 25 } }
- step: { menu: [Ti, Gi] }
- step: { click: Save }
- step: { click: Add tag }
- step: { fill: { target: New Tag Key, text: team } }
- step: { fill: { target: New Tag Label, text: Buchhaltung } }
- step: { click: Save }
- step: { click: { icon: edit, rightOf: Access Policy } }
- step: { select: { target: Access Policy, option: Public } }
- step: { click: Set }
- step: { click: Policies }
- step: { click: Create Policy }
  first: failed
  byHand:
    - { click: { at: [1140, 223] } }
- step: { fill: { target: Policy Name, text: auditors } }
- step:
    {
      fill:
        {
          target: Write Policy,
          text: "{\n  \"Version\": \"2012-10-17\",\n  \"Statement\": [{\n    \"Effect\": \"Allow\",\n    \"Action\": [\"s3:GetObject\"],\n    \"Resource\": [\"arn:aws:s3:::accounts/*\"]\n  }]\n}",
        },
    }
- step: { click: Save, appears: IAM Policies }
- step: { menu: [Identity, Users] }
- step: { disabled: Delete Selected }
- step: { click: { icon: edit, row: quentin } }
  first: failed
  byHand:
    - { click: { at: [1188, 360] } }
- step: { uncheck: User Status }
  first: failed
  byHand:
    - { click: { at: [1090, 235] } }
- step: { click: Access Keys }
- step: { click: Create access key }
- step: { fill: { target: Access Key, text: nightly-backup } }
- step: { fill: { target: Name, text: backup } }
- step: { fill: { target: Description, text: Sauvegarde de nuit à Genève } }
- step: { click: Create }
- step: { see: New Access Key Created }
- step: { click: { icon: close, within: New Access Key Created } }
- step: { value: { target: { row: nightly-backup, column: Status }, is: Enabled } }
- step: { click: Buckets }
- step: { click: scratch }
- step: { click: Delete Bucket }
- step: { click: Delete }
- step: { notSee: scratch }
