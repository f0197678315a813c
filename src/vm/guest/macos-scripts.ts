// JavaScript for Automation, which every Mac has. Values come as arguments, and never become part of a script.

/** The window list gives owners and bounds without the Accessibility permission that System Events needs. */
export const FRONT_APP = `ObjC.import('AppKit'); ObjC.import('CoreGraphics');
function run() {
  const app = $.NSWorkspace.sharedWorkspace.frontmostApplication;
  const all = ObjC.deepUnwrap(ObjC.castRefToObject($.CGWindowListCopyWindowInfo($.kCGWindowListOptionOnScreenOnly, 0)));
  const { width, height } = $.NSScreen.mainScreen.frame.size;
  return 'answer ' + JSON.stringify({
    name: app.localizedName.js || '',
    bundle: (app.bundleURL.path || {}).js || '',
    pid: app.processIdentifier,
    points: { width, height },
    windows: all.map((w) => ({ id: w.kCGWindowNumber, pid: w.kCGWindowOwnerPID, owner: w.kCGWindowOwnerName || '', layer: w.kCGWindowLayer, bounds: w.kCGWindowBounds })),
  });
}`;

export const APP_FOR_URL = `ObjC.import('AppKit');
function run([url]) {
  const app = $.NSWorkspace.sharedWorkspace.URLForApplicationToOpenURL($.NSURL.URLWithString(url));
  return 'answer ' + JSON.stringify((app.path || {}).js || '');
}`;

/** Goes to the window under the pointer. Without the Accessibility permission, macOS would drop it and say nothing. */
export const SCROLL = `ObjC.import('ApplicationServices');
function run([up, left, notches]) {
  if (!$.AXIsProcessTrusted()) return 'answer false';
  const [lines, wheels, hardwareTap] = [1, 2, 0];
  for (let notch = 0; notch < Number(notches); notch++) {
    $.CGEventPost(hardwareTap, $.CGEventCreateScrollWheelEvent2(null, lines, wheels, Number(up), Number(left), 0));
    delay(0.02);
  }
  return 'answer true';
}`;

/** Asks as the Dock's Quit does. Unlike a script's own Apple Event, this is not known to need consent. */
export const QUIT = `ObjC.import('AppKit');
function run([name, asks]) {
  const plain = (text) => (text || '').normalize('NFC').toLowerCase().replace(/^.*\\/|\\.app$/g, '');
  const apps = $.NSWorkspace.sharedWorkspace.runningApplications.js.filter((app) =>
    [app.localizedName.js, (app.bundleURL.path || {}).js].map(plain).includes(name));
  if (asks) apps.forEach((app) => app.terminate);
  return 'answer ' + apps.length;
}`;
