# "deskhand vm setup" ends with this test.
vars: { site: page.html }
tests:
  - name: a new desktop opens a page of this machine, and takes keys and clicks
    steps:
      - open: ${site}
        see: A first test
        timeout: 30s
      - fill: { target: Your name, text: Tester }
      - click: Greet
        appears: Hello Tester
