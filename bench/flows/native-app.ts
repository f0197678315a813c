// Starts a desktop app for each goal. The accessibility tree says where its controls are.
// A slow app is one that is stopped most of the time.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { packagePath } from '../../src/core/package.ts';
import { fromDebian } from '../lib/peers.ts';

const LETTER_WIDTH = 7;
const THROTTLE = 'while kill -STOP $$; do sleep 0.9; kill -CONT $$; sleep 0.25; done &';
// Qt reports its widgets only if the accessibility bus is there when it starts.
const START_BUS = 'dbus-send --print-reply --dest=org.a11y.Bus /org/a11y/bus org.a11y.Bus.GetAddress > /dev/null;';
const WAIT_FOR_END = 'for _ in $(seq 75); do kill -0 $pid || break; sleep 0.2; done';

/**
 * `seed` writes the app's data into a folder, and `facts` reads that folder. A goal's `from` has the app's arguments, and
 * last a text that shows once the app has started. `environment` gives further variables for the folder.
 * `quit` gives a command that asks the app, whose process is `$pid`, to save and end. Without one, the app is killed.
 */
export const nativeApp =
  (program, { packages = [], seed, facts, environment = () => ({}), quit }) =>
  async (change, work) => {
    await fromDebian('python3-pyatspi', 'at-spi2-core', 'dbus-daemon', 'dbus-bin', ...packages);
    const folder = mkdtempSync(join(tmpdir(), 'dh-app-'));
    const session = mkdtempSync(join(tmpdir(), 'dh-app-'));
    const variables = Object.entries({
      GTK_THEME: change.isDark ? 'Adwaita:dark' : 'Adwaita',
      NO_AT_BRIDGE: change.hasNavigator ? 0 : 1,
      ...(change.hasNavigator && { QT_LINUX_ACCESSIBILITY_ALWAYS_ON: 1 }),
      ...environment(folder),
    }).map(([name, value]) => `${name}=${value}`);
    const script = [
      'cd "$1"; env -0 > "$2/env"; echo $$ > "$2/pid"; shift 2;',
      change.hasNavigator ? START_BUS : '',
      change.delayMs ? THROTTLE : '',
      `exec ${program} "$@"`,
    ].join(' ');
    const command = [...variables, 'dbus-run-session', 'sh', '-c', script, 'sh', folder, session];
    const stepsBefore = ({ from }) => [
      { launch: { app: 'env', args: [...command, ...from.slice(0, -1)] }, see: from.at(-1), timeout: '60s' },
    ];
    const ending = quit ? `${quit(folder)}; ${WAIT_FOR_END}; kill -KILL $pid || true` : 'kill -KILL $pid';
    const hooks = { after: [{ shell: `pid=$(cat ${session}/pid); ${ending}`, timeout: '30s' }] };
    const where = async (query) => boxOf(query, await widgetsIn(session));
    try {
      await seed({ ...change, folder });
      return await work({ hooks, stepsBefore, where, facts: () => facts(folder), folder });
    } finally {
      for (const each of [folder, session]) rmSync(each, { recursive: true });
    }
  };

/** Variables that keep all of an app's settings and data in this folder. */
export const homeIn = (folder) => ({
  HOME: folder,
  TMPDIR: folder,
  XDG_CONFIG_HOME: join(folder, 'config'),
  XDG_DATA_HOME: join(folder, 'data'),
  XDG_CACHE_HOME: join(folder, 'cache'),
});

async function widgetsIn(session) {
  const lines = readFileSync(join(session, 'env'), 'utf8').split('\0');
  const env = Object.fromEntries(lines.map((line) => line.split(/=(.*)/s)));
  const { stdout } = await execa('/usr/bin/python3', [packagePath('bench/lib/widgets.py')], { env });
  return JSON.parse(stdout);
}

/**
 * A query is `ROLE|NAME`, and then maybe `|NUMBER` among those. The name is a widget's text, label or description.
 * `QUERY > QUERY` looks only to the right of the first widget, on its line. The role `cell box` is a cell's checkbox.
 */
function boxOf(query, widgets) {
  const [first, second] = query.split(' > ');
  const [role, name, number = 1] = first.split('|');
  const hasRole = (widget) => widget.role === (role === 'cell box' ? 'table cell' : role);
  const isNamed = ({ text, label, description }) => !name || [text, label, description].includes(name);
  const widget = widgets.filter((each) => hasRole(each) && isNamed(each))[number - 1];
  if (!widget) return undefined;
  const { box } = widget;
  if (!second) return { ...box, width: Math.min(box.width, widthToClick(role, widget)) };
  const middle = box.y + box.height / 2;
  const isBeside = ({ box: { x, y, height } }) => x > box.x && y <= middle && middle <= y + height;
  return boxOf(second, widgets.filter(isBeside));
}

/** A person clicks the text of a wide cell or list item, and the field of a spin box rather than its buttons. */
function widthToClick(role, { text, box }) {
  if (role === 'cell box') return box.height;
  if (role === 'spin button') return box.width / 2;
  return text && (role === 'table cell' || role === 'list item') ? text.length * LETTER_WIDTH : box.width;
}
