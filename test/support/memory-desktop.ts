import sharp from 'sharp';
import { clock } from '../../src/core/clock.ts';
import { DeskhandError } from '../../src/core/errors.ts';
import { centre, contains } from '../../src/core/geometry.ts';
import { desktopOver } from '../../src/desktop/desktop.ts';
import { crop } from '../../src/image/frame.ts';

const SIZE = { width: 1280, height: 800 };
const KEY_NAMES = { 0xff08: 'Backspace', 0xff09: 'Tab', 0xff0d: 'Enter', 0xff1b: 'Escape', 0xffc6: 'F9' };
const CONTROL_KEY = 0xffe3;
const pictures = new Map();

/**
 * An app with no process behind it. `page(app)` makes its state anew each time that it is opened, and returns a function
 * that lists its widgets: `{ text | button | field | panel | caret, at: [x, y], id?, onClick?, onEnter?, size? }`.
 * `events` is what really happened in it, and `input` every click and key that arrived.
 */
export function memoryApp(page) {
  const app = {
    ...{ page, url: 'http://app.test/', events: [], input: [], places: {}, values: {} },
    ...{ widgets: () => [], onEvent: () => undefined, onKey: () => undefined, repaint: async () => undefined },
    record: (event) => app.onEvent(app.events[app.events.push(event) - 1]),
    /** By the fake clock. */
    later: (ms, change) => clock.after(ms, () => (change(), app.repaint())),
    /** Set this to have the connection break at a message: before it arrives, or after. */
    breakAt: () => undefined,
  };
  return app;
}

/** The real screen, input and receipts, over a connection that ends in `app`. */
export function memoryDesktop(app, progress) {
  const guest = {
    async openUrl() {
      [app.values, app.focus] = [{}, undefined];
      // A browser shows an empty window first.
      app.widgets = () => [];
      await app.repaint();
      await progress.pause(100);
      app.widgets = app.page(app);
      await app.repaint();
    },
    shell: async (command) => (app.onShell?.(command), app.repaint()),
    activate: async () => undefined,
    foreground: async () => undefined,
    takeCrash: async () => undefined,
    clipboard: async () => undefined,
  };
  app.widgets = () => [];
  return desktopOver(async () => connectionTo(app), progress, { guest });
}

function connectionTo(app) {
  let [listener, closed] = [];
  const deliver = receiverOf(app);
  const update = async (region = { x: 0, y: 0, ...SIZE }) =>
    closed || listener.update([{ kind: 'pixels', at: region, image: crop(await draw(app), region) }]);
  const close = () => {
    closed ??= new DeskhandError('VNC_CLOSED', 'The VNC connection closed.');
    listener.closed(closed);
    return closed;
  };
  app.repaint = update;
  return {
    ...{ kind: 'other', isApple: false, size: SIZE, patienceMs: 10_000 },
    listen: (given) => void ((listener = given), clock.after(0, update)),
    async send(message) {
      const input = inputIn(Buffer.from(message));
      const breaks = app.breakAt(input);
      if (closed || breaks === 'before') throw close();
      if (!input) return app.isFrozen || update({ x: 0, y: 0, width: 1, height: 1 });
      const hasChanged = deliver(input);
      if (breaks === 'after') throw close();
      if (hasChanged) await update();
    },
    close: async () => void close(),
  };
}

function inputIn(message) {
  if (message[0] === 4) return { key: message.readUInt32BE(4), down: !!message[1] };
  if (message[0] === 5) return { x: message.readUInt16BE(2), y: message.readUInt16BE(4), down: !!(message[1] & 1) };
}

/** Returns whether the app may look different now. */
function receiverOf(app) {
  let [isPressed, hasControl, isSelected] = [false, false, false];
  const click = (point) => {
    const widgets = app.widgets();
    const reachable = widgets.slice(widgets.findLastIndex((each) => each.panel) + 1);
    const hit = reachable.findLast((each) => !each.text && contains(boxOf(each), point));
    app.input.push(`${hasControl ? 'ctrl+' : ''}click ${hit?.id ?? 'nothing'}`);
    [app.focus, isSelected] = [hit?.field ? hit.id : undefined, false];
    hit?.onClick?.();
  };
  const press = (key) => {
    const name = KEY_NAMES[key] ?? (key < 0xff00 ? String.fromCodePoint(key) : undefined);
    if (!name) return;
    if (hasControl) return void (isSelected = name === 'a');
    app.input.push(name);
    const old = isSelected ? '' : (app.values[app.focus] ?? '');
    if (name === 'Backspace') app.values[app.focus] = old.slice(0, -1);
    else if (name.length === 1) app.values[app.focus] = old + name;
    else app.onKey(name);
    isSelected = false;
  };
  return ({ key, down, ...point }) => {
    if (key === CONTROL_KEY) hasControl = down;
    const acts = key ? down : isPressed && !down;
    if (!key) isPressed = down;
    if (acts) (key ? press : click)(key ?? point);
    return acts;
  };
}

function boxOf({ at: [x, y], text, button, field, panel, caret }) {
  if (caret) return { x, y: y + 9, width: 1, height: 19 };
  if (panel) return { x, y, width: panel[0], height: panel[1] };
  return { x, y, width: field ? 340 : 28 + 7 * (text ?? button).length, height: 36 };
}

function draw(app) {
  const label = (text, x, y, size = 16) =>
    `<text x="${x}" y="${y}" font-size="${size}">${text.replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</text>`;
  const shapes = app.widgets().map((widget) => {
    const { x, y, width, height } = boxOf(widget);
    const outline = `<rect x="${x + 0.5}" y="${y + 0.5}" width="${width}" height="${height}" rx="5" fill="#fff" stroke="#99a"/>`;
    if (widget.id) app.places[widget.id] = Object.values(centre(boxOf(widget)));
    if (widget.caret) return `<rect x="${x}" y="${y}" width="${width}" height="${height}"/>`;
    if (widget.panel) return `<rect width="100%" height="100%" opacity="0.6"/>${outline}`;
    if (widget.field)
      return label(widget.field, x, y - 10) + outline + label(app.values[widget.id] ?? '', x + 14, y + 24);
    if (widget.button) return `${outline}<g text-anchor="middle">${label(widget.button, x + width / 2, y + 24)}</g>`;
    return label(widget.text, x, y + 24, widget.size);
  });
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${SIZE.width}" height="${SIZE.height}" font-family="Liberation Sans, Arial">
    <rect width="100%" height="100%" fill="#f6f7f9"/>${shapes.join('')}</svg>`;
  if (!pictures.has(svg)) pictures.set(svg, sharp(Buffer.from(svg)).ensureAlpha().raw().toBuffer());
  return pictures.get(svg).then((data) => ({ ...SIZE, data }));
}

/** The billing page of app.ts, with the same options. */
export function ledger({
  add = 'New invoice',
  save = 'Save',
  deadAdd = false,
  deadSave = false,
  status = '',
  clients = ['Globex', 'Initech'],
  popup = false,
  saveMs = 0,
} = {}) {
  return (app) => {
    const state = (app.state = { status, popup, form: false });
    const store = () => Object.assign(state, { form: false, status: 'Invoice stored' });
    const onSave = () => {
      if (deadSave) return;
      app.record(`saved ${app.values.customer ?? ''}`);
      if (saveMs > 0) app.later(saveMs, store);
      else store();
    };
    const list = clients.flatMap((name, row) => [
      { text: name, at: [300, 270 + 50 * row] },
      {
        ...{ button: 'Edit', id: `edit-${name}`, at: [440, 270 + 50 * row] },
        onClick: () => (app.record(`edit ${name}`), (state.status = `Editing ${name}`)),
      },
    ]);
    const form = [
      { text: 'Details', size: 24, at: [300, 270] },
      { field: 'Customer', id: 'customer', at: [300, 350] },
      { button: save, id: 'save', at: [300, 410], onClick: onSave },
    ];
    const dialog = [
      { panel: [320, 140], at: [700, 330] },
      { text: 'Please rate this product', at: [724, 345] },
      { button: 'Submit', id: 'rate', at: [724, 400], onClick: () => app.record('rated') },
      { button: 'Not now', id: 'later', at: [830, 400], onClick: () => (state.popup = false) },
    ];
    return () => [
      { text: 'Billing', size: 32, at: [300, 140] },
      { button: add, id: 'add', at: [300, 200], onClick: () => (state.form = !deadAdd) },
      { button: 'Help', id: 'help', at: [440, 200] },
      ...(state.form ? form : list),
      ...(state.status ? [{ text: state.status, at: [300, 480] }] : []),
      ...(state.popup ? dialog : []),
    ];
  };
}
