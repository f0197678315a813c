// Runs a JavaScript for Automation script as it is, against the few objects of macOS that Deskhand uses, made of X11 tools.
import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { runInNewContext } from 'node:vm';

const { STAND_IN_LUME, SCALE, POINTS, HOME } = process.env;
const quirks = JSON.parse(readFileSync(join(STAND_IN_LUME, 'quirks'), 'utf8'));
const args = process.argv.slice(2);
const tool = (program, ...words) => spawnSync(program, words, { encoding: 'utf8' }).stdout.trim();
const log = (text) => appendFileSync(join(STAND_IN_LUME, 'guest-calls'), `${text}\n`);

/** "open" notes which app each session of processes is. */
function appOf(pid) {
  const record = join(HOME, '.apps', tool('ps', '-o', 'sid=', '-p', pid) || 'none');
  return existsSync(record) ? readFileSync(record, 'utf8').trim() : 'Finder';
}

function frontmost() {
  const pid = tool('xdotool', 'getactivewindow', 'getwindowpid') || '1';
  const name = appOf(pid);
  return { localizedName: { js: name }, processIdentifier: Number(pid), bundleURL: bundle(name) };
}

function runningApps() {
  const rows = tool('wmctrl', '-l', '-p').split('\n').filter(Boolean);
  return rows.map((row) => {
    const [id, , pid] = row.split(/\s+/);
    return {
      localizedName: { js: appOf(pid) },
      bundleURL: bundle(appOf(pid)),
      // JavaScript for Automation calls a method with no arguments when it is named.
      get terminate() {
        return tool('wmctrl', '-i', '-c', id) === '';
      },
    };
  });
}

function windows() {
  const rows = tool('wmctrl', '-l', '-p').split('\n').filter(Boolean);
  return rows.map((row) => {
    const [id, , pid] = row.split(/\s+/);
    const info = tool('xwininfo', '-id', id);
    const points = (name) => new RegExp(`${name}: +(-?\\d+)`).exec(info)?.[1] / SCALE || 0;
    const [X, Y, Width, Height] = ['Absolute upper-left X', 'Absolute upper-left Y', 'Width', 'Height'].map(points);
    const numbers = { kCGWindowNumber: Number(id), kCGWindowOwnerPID: Number(pid), kCGWindowLayer: 0 };
    return { ...numbers, kCGWindowOwnerName: appOf(pid), kCGWindowBounds: { X, Y, Width, Height } };
  });
}

const bundle = (name) => ({ path: { js: `/Applications/${basename(name, '.app')}.app` } });
const [width, height] = POINTS.split('x').map(Number);
const $ = {
  NSWorkspace: {
    sharedWorkspace: {
      get frontmostApplication() {
        return frontmost();
      },
      get runningApplications() {
        return { js: runningApps() };
      },
      URLForApplicationToOpenURL: () => bundle('Safari'),
    },
  },
  NSURL: { URLWithString: String, fileURLWithPath: String },
  NSScreen: { mainScreen: { frame: { size: { width, height } } } },
  CGWindowListCopyWindowInfo: windows,
  AXIsProcessTrusted: () => !quirks.untrusted || existsSync(join(STAND_IN_LUME, 'granted')),
  CGEventCreateScrollWheelEvent2: (_source, _unit, _wheels, up, left) => ({ up, left }),
  CGEventPost(_tap, { up, left }) {
    log(`scroll event ${up} ${left}`);
    // Without the Accessibility permission, macOS drops the event and says nothing.
    if (!quirks.untrusted) tool('xdotool', 'click', up ? (up > 0 ? '4' : '5') : left > 0 ? '6' : '7');
  },
};
const same = (value) => value;
const objects = { $, ObjC: { import: same, deepUnwrap: same, castRefToObject: same }, delay: same };

const argv = args.includes('--') ? args.slice(args.indexOf('--') + 1) : [];
if (args[0] === '-l') {
  console.error('osascript: a warning, as the real one often gives');
  console.log(runInNewContext(`${args[3]}\n;run(argv)`, { ...objects, argv }));
} else if (args[1] !== 'activate') {
  // An Apple Event from SSH raises a dialog, and waits for its answer.
  log('consent dialog');
  process.exit(1);
} else {
  const rows = tool('wmctrl', '-l', '-p').split('\n').filter(Boolean);
  const [id] = rows.map((row) => row.split(/\s+/)).findLast(([, , pid]) => appOf(pid) === argv[0]) ?? [];
  if (id) tool('wmctrl', '-i', '-a', id);
}
