# A new TigerVNC desktop on loopback for every run. "deskhand vm setup" installs what it needs.
version: 1
provider: local
display: 1280x800
