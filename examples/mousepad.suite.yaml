version: 1
service: mousepad
os: linux

tests:
  - name: saves a note in Mousepad
    steps:
      - launch: mousepad
        see: Untitled 1
      - type: Crème brûlée for table ${run.id}
        see: table ${run.id}
      - click: File
      - click: Save As
        see: Cancel
      - press: mod+a
      - type: "note.txt\n"
        notSee: Cancel
      # The file on disk is the judge.
      - shell: grep -qx "Crème brûlée for table ${run.id}" ~/note.txt
