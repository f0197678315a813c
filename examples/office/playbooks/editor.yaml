version: 1
service: editor
flows:
  save-reminder:
    goal: Save a reminder for ${balance}
    steps:
      - type: Please pay ${balance} by Friday.
      - menu: [File, Save As]
      - fill: { target: Name, text: reminder.txt }
      - press: enter
