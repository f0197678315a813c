# A new clone of a Lume VM for every run. setup-macos.sh installs Lume and pulls the base.
version: 1
provider: lume
base: deskhand-base
