# A new clone of a Lume VM for every run. "deskhand vm setup" pulls the base and prepares it.
version: 1
provider: lume
base: deskhand-base
image: macos-tahoe-cua:26.5.2
display: 1280x800
