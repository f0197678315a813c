import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { centre } from '../../src/core/geometry.ts';
import { parseChord } from '../../src/core/keys.ts';
import { Progress } from '../../src/core/progress.ts';
import { connectDesktop } from '../../src/desktop/desktop.ts';
import { XDisplay } from '../../src/vm/local/display.ts';
import { LocalGuest } from '../../src/vm/local/guest.ts';

export const THEMES = ['Adwaita', 'Adwaita:dark'];

/** Runs a GTK app on a local desktop, with the accessibility bus switched on as the source of truth. */
export async function withNativeApp(command, theme, work, env = {}) {
  const progress = new Progress();
  const session = await XDisplay.start({ width: 1600, height: 1000 }, progress);
  try {
    const bus = session.processes.start('dbus-daemon', ['--session', '--print-address']);
    Object.assign(session.env, {
      ...env,
      GTK_THEME: theme,
      NO_AT_BRIDGE: '0',
      DBUS_SESSION_BUS_ADDRESS: String((await once(bus.process.stdout, 'data'))[0]).trim(),
    });
    const guest = new LocalGuest(session);
    const { screen, input, close } = await connectDesktop(session.address, progress, { guest });
    await guest.launch({ app: command[0], args: command.slice(1), env: [] }, progress);
    const frame = async () => (await screen.settle(progress, 600)).frame;
    const perform = (gesture) => input.perform([gesture], progress);
    await frame();
    const result = await work({
      frame,
      settle: () => screen.settle(progress, 600),
      widgets: async () =>
        JSON.parse(
          await session.ask('/usr/bin/python3', [fileURLToPath(new URL('widgets.py', import.meta.url))], progress),
        ),
      type: (text) => perform({ kind: 'type', text }),
      press: (keys) => perform({ kind: 'press', chord: parseChord(keys) }),
      click: (box) => perform({ kind: 'click', at: centre(box), button: 'left', count: 1 }),
      tool: (...args) => session.ask('xdotool', args.map(String), progress),
    });
    await close();
    return result;
  } finally {
    await session.stop();
  }
}
