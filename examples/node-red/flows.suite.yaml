# Start the app with: bash start.sh
service: node-red
vars: { url: 'http://127.0.0.1:1880' }

tests:
  - name: builds a flow and deploys it
    steps:
      - open: ${url}
        see: inject
        timeout: 60s
      - disabled: Deploy
      # A canvas has nothing to name, so a place on it is given from its tab.
      - drag: { from: inject, to: { text: Flow 1, rightOf: filter nodes, offset: [120, 120], textHeight: 12 } }
        appears: timestamp
      - doubleClick: { text: timestamp, nth: 1 }
        appears: Edit inject node
      - fill: { target: Name, text: Heartbeat }
      - check: Inject once after
      - select: { target: Repeat, option: interval }
      - fill: { target: every, text: 30 }
      - click: Done
        notSee: Edit inject node
      - drag: { from: debug, to: { text: Flow 1, rightOf: filter nodes, offset: [420, 120], textHeight: 12 } }
        appears: debug 1
      - doubleClick: { text: debug 1, nth: 1 }
        appears: Edit debug node
      - checked: debug window
      - check: system console
      - fill: { target: Name, text: Logger }
      - click: Done
        notSee: Edit debug node
      - fill: { target: filter nodes, text: delay }
        notSee: complete
      - drag:
          {
            from: { text: delay, below: function },
            to: { text: Flow 1, rightOf: delay, offset: [270, 260], textHeight: 12 },
          }
        appears: delay 5s
      - doubleClick: { text: delay 5s, nth: 1 }
        appears: Edit delay node
      - select: { target: Action, option: Rate Limit }
      - fill: { target: Rate, text: 12 }
      - click: Done
        notSee: Edit delay node
      - doubleClick: { text: Flow 1, rightOf: delay, nth: 1 }
        appears: Edit flow
      - fill: { target: Name, text: Monitoring }
      - click: Done
        appears: Monitoring
      - enabled: Deploy
      - click: Deploy
        appears: Successfully deployed
