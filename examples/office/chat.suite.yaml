service: chat
tags: web
lock: tester-account # two workers never share the account
vars: { site: 'http://127.0.0.1:8750' }
secrets: [SSO_PASSWORD, SSO_TOTP]
beforeAll:
  - open: ${site}/chat
  - unless: General channel
    use: { flow: sso/login, with: { email: tester@example.com } }
    see: General channel
tests:
  - name: the helper answers a command
    steps:
      - do: Pick the command /echo
      - type: "ping ${test.id} in run ${run.id}\n"
        appears: ping ${test.id} in run ${run.id}
