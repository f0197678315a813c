// Walks a desktop app's menus, dialogs and tabs. The app has no network, and can write only to its own home folder.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { area, centre, contains, totalArea, whole } from '../../src/core/geometry.ts';
import { parseChord } from '../../src/core/keys.ts';
import { Progress } from '../../src/core/progress.ts';
import { connectDesktop } from '../../src/desktop/desktop.ts';
import { differences } from '../../src/image/difference.ts';
import { encodePng } from '../../src/image/image-file.ts';
import { XDisplay } from '../../src/vm/local/display.ts';
import { applyLook, DESKTOP_APPS } from './desktop-apps.ts';
import { truthOfTree } from './tree-truth.ts';
import { saveScreen, signatureOf } from './truth.ts';

const SIZE = { width: 1280, height: 900 };
const START_MS = 25_000;
const TREE_MS = 15_000;
const STEPS_IN_DIALOG = 9;
const AVOIDED =
  /quit|exit|close|help|manual|online|web|bug|update|print|donat|translat|full ?screen|open|save|import|export|new window|plugin|contents|browse|recent|session|restart|inspect|tutorial|document|hide|menu ?bar/i;
const SETTINGS = /prefer|setting|option|configur|propert/i;
const WORDS = ['Harbour', 'Olga Ivey', '42', 'quarterly report', 'notes.txt', '1280', 'Lisbon'];

/** `visited` has what earlier looks of this app have shown, so that each look goes on to other dialogs. */
export async function walkDesktopApp(app, look, { random, visited, screens, seconds }) {
  const [toolkit, , ...commands] = DESKTOP_APPS[app];
  const progress = new Progress();
  const size = { width: SIZE.width * look.scale, height: SIZE.height * look.scale };
  const session = await XDisplay.start(size, progress);
  try {
    const listen = `--address=unix:path=${session.folder}/bus`;
    const bus = session.processes.start('dbus-daemon', ['--session', '--print-address', listen]);
    Object.assign(session.env, await applyLook(look, toolkit, session.env.HOME, random), {
      NO_AT_BRIDGE: '0',
      DBUS_SESSION_BUS_ADDRESS: String((await once(bus.process.stdout, 'data'))[0]).trim(),
    });
    const desktop = await connectDesktop(session.address, progress, {});
    const readTree = treeReader(session);
    await readTree();
    const sandbox = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--unshare-net', '--unshare-pid'];
    const own = ['--bind', session.folder, session.folder, '--die-with-parent'];
    const child = session.processes.start('bwrap', [...sandbox, ...own, ...commands[look.turn % commands.length]]);
    const settle = async () => (await desktop.screen.settle(progress, 200, performance.now() + 1500)).frame;
    const capture = async () => {
      const before = await settle();
      const tree = await readTree();
      if (tree?.error) console.error(`${app}: ${tree.error}`);
      const frame = await desktop.screen.capture(progress);
      const isSteady = totalArea(differences(before, frame)) < area(frame) / 200;
      const truth = tree?.tops && truthOfTree(tree, whole(frame), { scale: look.scale, toolkit });
      return { frame, truth, isUsable: isSteady && tree?.isWhole };
    };
    const perform = (gesture) => desktop.input.perform([gesture], progress);
    const walker = new Walker(random, visited, {
      click: (box) => perform({ kind: 'click', at: centre(box), button: 'left', count: 1 }),
      press: (keys) => perform({ kind: 'press', chord: parseChord(keys) }),
      type: (text) => perform({ kind: 'type', text }),
    });
    const seen = new Set();
    let deadline = Date.now() + START_MS;
    while (seen.size < screens && Date.now() < deadline && child.process.exitCode === null) {
      const { frame, truth, isUsable } = await capture();
      if (!truth?.controls.length && seen.size === 0) {
        await setTimeout(500);
        continue;
      }
      if (seen.size === 0) deadline = Date.now() + 1000 * seconds * (toolkit === 'swing' ? 2 : 1);
      if (!truth) break;
      const isMenu = truth.layers.at(-1)?.kind === 'menu';
      if (isUsable && !seen.has(signatureOf(truth)) && (!isMenu || (toolkit !== 'swing' && random.next() < 0.3))) {
        seen.add(signatureOf(truth));
        saveScreen(app, `${look.name}-${seen.size}`, await encodePng(frame), truth);
      }
      if (isUsable || random.next() < 0.4) await walker.step(truth);
    }
    await desktop.close();
    if (seen.size === 0) console.error(`${app} showed nothing: ${child.output().slice(-300)}`);
    return seen.size;
  } finally {
    await session.stop();
  }
}

function treeReader(session) {
  const script = fileURLToPath(new URL('tree.py', import.meta.url));
  const { process: child } = session.processes.start('/usr/bin/python3', [script], ['pipe', 'pipe', 'ignore']);
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  child.stdin.on('error', () => undefined);
  return async () => {
    child.stdin.write('\n');
    const line = await Promise.race([lines.next(), setTimeout(TREE_MS, undefined, { ref: false })]);
    return line?.value && JSON.parse(line.value);
  };
}

class Walker {
  stepsInDialog = 0;
  escapes = 0;

  constructor(random, visited, input) {
    Object.assign(this, { random, visited, input });
  }

  async step(truth) {
    const layer = truth.layers.at(-1);
    const isInFront = ({ box, enabled, isBehind }) =>
      enabled && !isBehind && (!layer || contains(layer.box, centre(box)));
    const controls = truth.controls.filter(isInFront);
    const rows = truth.choices.filter((each) => isInFront(each) && each.text && !each.selected);
    if (layer?.kind === 'menu' && controls.length === 0 && this.random.next() < 0.6)
      return this.input.click({ ...layer.box, height: 2 * this.random.next() * layer.box.height });
    if (layer?.kind === 'menu') return this.inMenu(controls);
    if (!layer) this.stepsInDialog = this.escapes = 0;
    else if (++this.stepsInDialog > STEPS_IN_DIALOG) return this.leave(controls);
    const menus = controls.filter(({ role, text }) => role === 'menuitem' && !this.visited.has(`menu ${text}`));
    const pages = this.fresh([...controls.filter(({ role }) => role === 'tab'), ...rows]);
    const chance = this.random.next();
    const menu = this.random.pick(menus.filter(({ text }) => text && !AVOIDED.test(text)));
    if (!layer && menu && chance < 0.85) return this.input.click((this.menu = menu).box);
    const changeable = controls.filter(({ role }) =>
      ['checkbox', 'radio', 'switch', 'field', 'dropdown'].includes(role),
    );
    if (pages.length > 0 && (chance < 0.75 || changeable.length === 0)) return this.visit(this.random.pick(pages));
    if (changeable.length > 0 && (layer || chance < 0.6)) {
      if (pages.length === 0) this.stepsInDialog += STEPS_IN_DIALOG / 2;
      return this.change(changeable);
    }
    if (layer) return this.leave(controls);
    const buttons = controls.filter(({ role }) => ['button', 'icon', 'radio'].includes(role));
    const button = this.random.pick(this.fresh(buttons));
    return button ? this.visit(button) : this.input.press('ctrl+,');
  }

  fresh(things) {
    return things.filter((each) => !this.visited.has(keyOf(each)) && !AVOIDED.test(each.text ?? each.tooltip ?? ''));
  }

  visit(thing) {
    this.visited.add(keyOf(thing));
    return this.input.click(thing.box);
  }

  async inMenu(items) {
    const fresh = this.fresh(items);
    // Settings have many pages, so every look comes back to them.
    const settings = items.find(({ text }) => SETTINGS.test(text ?? '') && !this.opened?.has(text));
    if (settings) {
      (this.opened ??= new Set()).add(settings.text);
      return this.input.click(settings.box);
    }
    const item = this.random.pick(fresh.filter(({ text }) => /(…|\.\.\.)$/.test(text ?? '')));
    if (item) return this.visit(item);
    if (this.menu && !items.some(({ text }) => SETTINGS.test(text ?? ''))) this.visited.add(`menu ${this.menu.text}`);
    this.menu = undefined;
    await this.input.press('escape');
  }

  async change(controls) {
    for (const { role, box } of this.random.shuffle(controls).slice(0, 3)) {
      const isToggle = ['checkbox', 'radio'].includes(role);
      await this.input.click(isToggle ? { ...box, width: Math.min(box.width, box.height) } : box);
      if (role === 'dropdown') return;
      if (role === 'field') await this.input.type(this.random.pick(WORDS));
    }
  }

  leave(controls) {
    const names = [/^(cancel|close|no|discard.*|don.t save)$/i, /^(ok|finish|done|yes)$/i];
    const [button] = names.flatMap((name) => controls.filter(({ text }) => name.test(text ?? '')));
    if (++this.escapes % 3 === 0) return this.input.press('alt+f4');
    return button && this.escapes % 3 === 1 ? this.input.click(button.box) : this.input.press('escape');
  }
}

const keyOf = ({ role, text, tooltip, box }) => `${role} ${text || tooltip || `${box.x} ${box.y}`}`;
