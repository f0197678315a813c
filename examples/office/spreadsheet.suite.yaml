service: gnumeric
os: linux
tags: native
window: { apps: [gnumeric] }
tests:
  - name: tidies a list and saves it
    steps:
      - launch: gnumeric
        see: Statistics
      - type: "Order ${run.id}\nBinders\nLabels\nRibbons\nCards\nFolders\n"
      - drag: { from: Binders, to: Ribbons }
      - rightClick: Labels
      - menu: Clear Contents
      - menu: [File, Save As]
      - select: { target: File type, option: Gnumeric XML uncompressed (*.xml) }
      - fill: { target: Name, text: list.xml }
      - click: Save
        file: { path: ~/list.xml, contains: ['Order ${run.id}', Cards] }
      - get: ~/list.xml
