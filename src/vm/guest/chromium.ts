export const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

const FLAGS = [
  '--new-window',
  '--start-maximized',
  '--no-first-run',
  '--no-default-browser-check',
  '--password-store=basic',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--disable-gpu',
  '--disable-dev-shm-usage',
  '--disable-smooth-scrolling',
  // For the browser's own buttons and lists, which would keep the screen from settling. Pages animate as they do anywhere.
  '--animation-duration-scale=0',
  // The last two load a page of their own for each window's address bar, which costs more than most pages under test.
  '--disable-features=Translate,MediaRouter,OptimizationHints,WebUIOmniboxPopup,WebUIOmniboxAimPopup',
  // An X server for VNC has no mouse that Chromium knows of, and a page would show its touch interface.
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
  '--hide-crash-restore-bubble',
  // Hides the warning bars that would push the page down.
  '--test-type',
];

/** For a new profile. No offers to save a password or an address: they cover the page and take its keys. */
export const PREFERENCES = JSON.stringify({
  credentials_enable_service: false,
  profile: { password_manager_leak_detection: false },
  autofill: { profile_enabled: false, credit_card_enabled: false },
  browser: { enable_spellchecking: false },
});

/** Shows `url` in a new window. Chromium will not start as root with its sandbox on. */
export function chromiumArguments(url: string, profile: string, isRoot: boolean): string[] {
  return [...FLAGS, ...(isRoot ? ['--no-sandbox'] : []), `--user-data-dir=${profile}`, url];
}
