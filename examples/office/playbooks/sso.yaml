version: 1
service: sso
flows:
  login:
    kind: login
    goal: Sign in as ${email}
    locked: true
    steps:
      - fill: { target: Email, text: '${email}' }
      - fill: { target: Password, text: '${SSO_PASSWORD}' }
      - click: Next
      - click: { label: One-time code }
      - type: { totp: SSO_TOTP }
      - press: enter
