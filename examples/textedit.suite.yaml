version: 1
service: textedit
os: macos

tests:
  - name: saves a note in TextEdit
    steps:
      - shell: echo Orders > note.txt
      - launch: { app: TextEdit, args: [note.txt] }
        see: Orders
        timeout: 30s
      - press: mod+a
      - type: Crème brûlée for table ${run.id}
        see: table ${run.id}
      - press: mod+s
      # The file on disk is the judge.
      - shell: until grep -q "table ${run.id}" note.txt; do sleep 0.2; done
