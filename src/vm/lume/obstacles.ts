import { SHORTEN_LEASES } from './leases.ts';

const ALLOW_GUEST_NETWORK = ['Ethernet', 'WiFi']
  .map(
    (kind) =>
      `  sudo defaults write com.apple.network.local-network Allowed${kind}LocalNetworkAddresses -array 192.168.64.0/24`,
  )
  .join('\n');

/** What can keep a booted guest from being used. Each may pass by itself within `patienceMs` of the first picture. */
export const OBSTACLES = {
  'no-address': {
    patienceMs: 15_000,
    advice: `The guest has no IP address. This Mac may have run out of them: each clone keeps its address for a day, and "deskhand doctor" counts them. ${SHORTEN_LEASES}`,
  },
  blocked: {
    patienceMs: 5000,
    advice: `macOS blocks the connection to the guest. Under Privacy & Security, Local Network, allow the app that started Deskhand, or start it from Terminal. On a CI runner, run these and restart the Mac:\n${ALLOW_GUEST_NETWORK}`,
  },
  'no-ssh': {
    patienceMs: 15_000,
    advice: 'The guest does not answer to SSH. Switch on Remote Login in the base VM, or run: lume setup NAME',
  },
  'wrong-account': {
    patienceMs: 10_000,
    advice:
      'The guest refused the login. Deskhand logs in as lume, with the password lume. Give the base VM that account.',
  },
  'no-automatic-login': {
    patienceMs: 8000,
    advice: 'The guest stays at its login window. Run the base VM with "lume run", and switch on automatic login.',
  },
  'setup-assistant': {
    patienceMs: 10_000,
    advice:
      'The guest stays in Setup Assistant, which came back each time that it was ended. Run the base VM with "lume run", and finish it there.',
  },
  // A first login on a busy Mac is slow.
  'logging-in': {
    patienceMs: 60_000,
    advice: 'The guest does not finish its automatic login. Run the base VM with "lume run", and look at its screen.',
  },
} as const;

export type Obstacle = keyof typeof OBSTACLES;
