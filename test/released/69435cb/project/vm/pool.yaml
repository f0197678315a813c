version: 1
provider: vnc
hosts:
  - { url: 'vnc://127.0.0.1:5901', ssh: admin@127.0.0.1 }
  - { url: 'vnc://127.0.0.1:5902', ssh: admin@127.0.0.1 }
