version: 1
service: chat
notes:
  - Typing "/" opens a list of commands above the message field.
flows:
  pick-echo:
    goal: Pick the command /echo
    steps:
      - click: { label: Write a message }
      - type: /e
      - click: Have the helper repeat a text
