// The studio's page. The server draws its panels, and this passes commands back and shows the live desktop.
interface Viewer extends EventTarget {
  scaleViewport: boolean;
  background: string;
}
type ViewerClass = new (target: Element, url: string, options: { credentials: { password: string } }) => Viewer;
interface Sight {
  box: Record<'x' | 'y' | 'width' | 'height', number>;
  kind: string;
  target: string;
}

const REST_MS = 400; // The pointer rests this long before the screen under it is read.
const RECONNECT_MS = 500;
const { base, password } = document.body.dataset as Record<'base' | 'password', string>;
const byId = (id: string): HTMLElement => document.getElementById(id)!;
const stage = byId('stage');
const outline = byId('outline');
const picker = byId('picker');

async function post<Answer>(path: string, fields: object): Promise<Answer> {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(fields) };
  return (await fetch(`${base}/${path}`, request)).json() as Promise<Answer>;
}

async function command({ dataset }: HTMLElement, more: object = {}): Promise<boolean> {
  if (dataset.confirm && !confirm(dataset.confirm)) return false;
  const fields = { ...(JSON.parse(dataset.fields ?? '{}') as object), ...more };
  return !(await post<{ error?: string }>(`commands/${dataset.command}`, fields)).error;
}

/** What is open stays open, and a step that is being edited keeps its text. */
function redraw(panel: HTMLElement, source: string): void {
  const keyOf = (details: HTMLDetailsElement, at: number): string => details.id || String(at);
  const detailsIn = (): HTMLDetailsElement[] => [...panel.querySelectorAll('details')];
  const open = new Map(
    detailsIn().flatMap((each, at) => (each.open ? [[keyOf(each, at), each.querySelector('textarea')] as const] : [])),
  );
  const rows = panel.querySelectorAll('li').length;
  panel.innerHTML = source;
  detailsIn().forEach((each, at) => {
    const editor = open.get(keyOf(each, at));
    each.open ||= editor !== undefined;
    if (editor && editor.value !== editor.defaultValue) each.querySelector('textarea')!.value = editor.value;
  });
  const items = panel.querySelectorAll('li');
  if (rows > 0 && items.length > rows) items[items.length - 1]!.scrollIntoView({ block: 'nearest' });
}

const events = new EventSource(`${base}/events`);
events.onmessage = ({ data }: MessageEvent<string>) => {
  for (const [id, source] of Object.entries(JSON.parse(data) as Record<string, string>)) redraw(byId(id), source);
};
events.onerror = () =>
  (byId('status').textContent =
    'The studio has stopped. Any steps that it had are in the suite, or in a .draft.yaml file beside it.');

addEventListener('click', ({ target }) => {
  const button = (target as Element).closest<HTMLElement>('button[data-command]');
  if (button) void command(button);
});
addEventListener('change', ({ target }) => {
  if (target instanceof HTMLSelectElement) void command(target, { name: target.value });
});
addEventListener('submit', (event) => {
  const form = event.target as HTMLFormElement;
  event.preventDefault();
  void command(form, Object.fromEntries(new FormData(form))).then((worked) => {
    if (worked && form.dataset.command !== 'try') form.reset();
    if (worked && form.dataset.command === 'edit')
      byId('draft').querySelector('details[open]')?.removeAttribute('open');
  });
});

/** Where the desktop is drawn, and how many of the page's pixels one of its own takes. */
function placeOfDesktop(): { left: number; top: number; scale: number } | undefined {
  const canvas = stage.querySelector('canvas');
  const { left = 0, top = 0, width = 0 } = canvas?.getBoundingClientRect() ?? {};
  return canvas?.width ? { left, top, scale: width / canvas.width } : undefined;
}

function pointOf({ clientX, clientY }: MouseEvent): { x: number; y: number } | undefined {
  const place = placeOfDesktop();
  return (
    place && { x: Math.round((clientX - place.left) / place.scale), y: Math.round((clientY - place.top) / place.scale) }
  );
}

function showSight(sight?: Sight): void {
  const place = placeOfDesktop();
  const { left, top } = stage.getBoundingClientRect();
  outline.hidden = !sight || !place;
  byId('sight').replaceChildren(
    ...(sight ? [`${sight.kind}: `, Object.assign(document.createElement('code'), { textContent: sight.target })] : []),
  );
  if (!sight || !place) return;
  const px = (value: number, origin = 0): string => `${origin + value * place.scale}px`;
  const { x, y, width, height } = sight.box;
  Object.assign(outline.style, {
    left: px(x, place.left - left),
    top: px(y, place.top - top),
    width: px(width),
    height: px(height),
  });
}

let resting: number | undefined;
let asked: Promise<unknown> = Promise.resolve();
function forgetSight(): void {
  clearTimeout(resting);
  resting = undefined;
  showSight();
}
// The viewer keeps these events to itself, so they are taken on their way to it.
stage.addEventListener(
  'mousemove',
  (event) => {
    forgetSight();
    const point = pointOf(event);
    if (!point || event.buttons) return;
    const look = async (): Promise<void> => {
      const { sight } = resting === timer ? await post<{ sight?: Sight }>('sight', point) : {};
      if (resting === timer) showSight(sight);
    };
    const timer = (resting = setTimeout(() => (asked = asked.then(look).catch(() => undefined)), REST_MS));
  },
  true,
);
for (const type of ['mousedown', 'wheel', 'keydown']) stage.addEventListener(type, forgetSight, true);

function setPointing(isPointing: boolean): void {
  picker.hidden = !isPointing;
  byId('point').setAttribute('aria-pressed', String(isPointing));
}
byId('point').onclick = () => setPointing(picker.hidden === true);
picker.onclick = (event) => {
  setPointing(false);
  void post('commands/point', pointOf(event) ?? {});
};

const { default: NoVnc } = (await import(`${base}/novnc/core/rfb.js`)) as { default: ViewerClass };
function connect(): void {
  const viewer = new NoVnc(byId('screen'), `ws://${location.host}${base}/vnc`, { credentials: { password } });
  Object.assign(viewer, { scaleViewport: true, background: 'transparent' });
  viewer.addEventListener('disconnect', () => setTimeout(connect, RECONNECT_MS));
}
connect();
