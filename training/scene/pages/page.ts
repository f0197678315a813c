// A made-up page: bars, forms, tables, tabs and cards, and much that only looks like a control.
import { controlsOf } from './controls.ts';
import { formsOf, newId } from './forms.ts';
import { themeOf } from './theme.ts';
import { wordsOf } from './words.ts';

export function pageOf(random, { width, height }, icons, kit) {
  const theme = themeOf(random);
  if (kit) Object.assign(theme, kit.colours);
  const words = wordsOf(theme);
  const controls = controlsOf(theme, words, icons);
  const forms = formsOf(theme, words, controls, kit);
  const { int, pick, chance, gap, radius, step, size } = theme;
  const { row, icon, edge } = controls;
  const { phrase } = words;
  const some = (least, most, make) => Array.from({ length: int(least, most) }, (_, at) => make(at)).join('');
  const button = (options) => {
    const disabled = chance(0.35) ? 'disabled' : '';
    return kit && options?.text !== '' ? kit.button({ label: phrase(1, 2), more: disabled }) : controls.button(options);
  };
  const round = `border-radius:${Math.min(radius, 12)}px;`;
  const tone = () =>
    `hsl(${pick([0, 40, 130, 210, 270])} ${int(30, 80)}% ${theme.isDark ? int(15, 30) : int(82, 95)}%)`;
  const chosen = pick([
    'background:var(--accent);color:#fff;',
    'background:var(--wash);',
    `background:${step(int(7, 14))};`,
    'background:var(--wash);color:var(--accent);font-weight:600;',
  ]);
  const badge = (text = phrase(1, 1)) =>
    `<span style="padding:1px 7px;font-size:.82em;border-radius:${pick([3, 12])}px;background:${tone()}">${text}</span>`;
  const link = () =>
    `<a href=# style="color:var(--accent);text-decoration:${pick(['none', 'underline'])}">${phrase(1, 3)}</a>`;
  const avatar = () =>
    `<span style="${row}flex:none;justify-content:center;width:${size * 2}px;height:${size * 2}px;border-radius:50%;background:${tone()}">${phrase(1, 1)[0]}</span>`;
  const swatch = () =>
    `<i style="flex:none;width:${int(7, 13)}px;aspect-ratio:1;border-radius:${pick([0, 9])}px;background:hsl(${int(0, 360)} 70% 50%)"></i>`;
  const heading = () =>
    `<div style="font-size:${int(110, 210)}%;font-weight:${pick([400, 600, 700])}">${phrase(1, 3)}</div>`;
  const buttons = () =>
    `<div style="${row}gap:${int(4, 14)}px;justify-content:${pick(['start', 'end'])}">${chance(0.1) ? button({ isWide: true }) : some(1, 3, () => button())}</div>`;
  const joined = (kind) =>
    `<div style="${row}">${some(2, 5, () => controls.button({ kind, text: pick([phrase(1, 1), phrase(1, 1), `${int(1, 9)}`]) }).replace(/border-radius:\d+px/, 'margin-right:-1px'))}</div>`;
  const iconKind = pick(['ghost', 'ghost', 'ghost', 'plain', 'soft']);
  const tool = () => controls.button({ text: '', kind: iconKind, isSmall: true });

  function tabs() {
    const count = int(2, 6);
    const current = int(0, count - 1);
    const hasIcons = chance(0.2);
    const [usual, selected] = {
      underline: [
        `border-bottom:2px solid transparent;color:var(--${pick(['muted', 'ink'])});`,
        `border-color:var(--accent);color:var(--${pick(['accent', 'ink'])});`,
      ],
      boxed: [
        chance(0.5) ? `${edge()}background:${step(7)};margin-right:-1px;` : 'color:var(--accent);',
        `${edge()}color:var(--ink);border-bottom-color:var(--under);margin-bottom:-1px;background:var(--under);border-radius:${Math.min(radius, 6)}px ${Math.min(radius, 6)}px 0 0;`,
      ],
      pills: [round, chosen],
      segments: [round, controls.raised],
    }[theme.tabs];
    const items = some(count, count, (at) => {
      const isOff = at !== current && chance(0.06);
      return `<span role=tab aria-selected=${at === current} aria-disabled=${isOff} style="${row}gap:6px;height:${theme.height}px;padding:0 ${theme.pad + 6}px;${usual}${at === current ? selected : ''}${controls.faded(isOff, false)}">${hasIcons ? icon() : ''}${phrase(1, 2)}</span>`;
    });
    const bar =
      { segments: `width:max-content;padding:2px;background:${step(8)};${round}`, pills: '' }[theme.tabs] ??
      'border-bottom:1px solid var(--border)';
    return `<div style="${row}${bar}">${items}</div>`;
  }

  function table(room) {
    const tight = int(1, 10);
    const cells = [
      ...words.values,
      ...words.values,
      badge,
      link,
      () => `<span style="${row}gap:6px">${pick([icon, swatch, avatar])()}${phrase(1, 2)}</span>`,
      () => forms.unlabelled(pick(['field', 'field', 'dropdown']), 110),
    ];
    const tick = () => controls.toggle('checkbox', { isOn: chance(0.4) });
    const tools = some(1, 3, tool);
    const action = pick([
      () => `<span style="${row}gap:${tight}px">${tools}</span>`,
      () => `<span style="${row}gap:${tight}px">${tools}</span>`,
      () => button({ isSmall: true }),
      link,
      tick,
      () => controls.toggle('switch', { isOn: chance(0.5) }),
    ]);
    const columns = [
      ...(chance(0.25) ? [tick] : []),
      ...Array.from({ length: int(1, Math.max(2, Math.min(7, room / 150))) }, () => pick(cells)),
      ...(chance(0.7) ? [action] : []),
    ];
    const lines = pick([
      'border-bottom:1px solid var(--rule)',
      'border-bottom:1px solid var(--rule)',
      'border:1px solid var(--border)',
      'border:1px solid var(--rule)',
      '',
    ]);
    const cell = `padding:${tight}px ${int(3, 14)}px;white-space:nowrap;max-width:240px;overflow:hidden;font-size:${size}px;${lines};`;
    const head = pick([
      'font-weight:600',
      `background:${step(6)};font-weight:600`,
      'color:var(--muted);font-size:.85em;text-transform:uppercase',
      `${controls.raised}font-weight:400;box-shadow:none`,
    ]);
    const current = chance(0.45) ? int(0, 3) : -1;
    const stripe = chance(0.3) ? `background:${step(3)}` : '';
    const body = some(
      2,
      9,
      (at) =>
        `<tr aria-selected=${at === current} style="${at === current ? chosen : at % 2 ? stripe : ''}">${columns.map((make) => `<td style="${cell}color:inherit">${make()}`).join('')}`,
    );
    return `<table style="border-collapse:collapse;color:inherit;width:${pick(['100%', '100%', 'max-content'])}"><tr>${columns.map(() => `<th style="${cell}text-align:left;${head}"><span style="${row}gap:4px">${phrase(1, 2)}${chance(0.15) ? controls.sign(pick(['chevron', 'triangle', 'both']), size) : ''}</span>`).join('')}${body}</table>`;
  }

  function list() {
    const current = int(0, 5);
    const lead = pick([icon, icon, controls.tile, () => '', () => '', swatch, () => controls.sign('chevron', 12)]);
    const high = size + int(5, 22);
    return `<div>${some(3, 12, (at) => `<div role=listitem aria-selected=${at === current} style="${row}gap:8px;padding:0 8px;overflow:hidden;height:${high}px;${round}${at === current ? chosen : ''}">${lead()}<span style=flex:1>${phrase(1, 2)}</span>${chance(0.1) ? badge(int(1, 99)) : ''}</div>`)}</div>`;
  }

  const groupKind = pick(['card', 'card', 'legend', 'above']);
  function group(room) {
    const id = newId();
    const body = `<div style="display:grid;gap:${gap}px">${chance(0.75) ? forms.form(room - 34, int(1, 4)) : block(room - 34, true)}</div>`;
    if (groupKind === 'legend')
      return `<fieldset style="${edge()}${round}margin:0;padding:12px;min-width:0"><legend style="float:none;width:auto;font-size:1em">${phrase(1, 3)}</legend>${body}</fieldset>`;
    const title = `<div style="font-weight:${pick([600, 600, 400])};margin-bottom:${groupKind === 'card' ? gap : 4}px;font-size:${groupKind === 'card' ? int(100, 135) : 100}%"><span id=${id}>${phrase(1, 3)}</span></div>`;
    const look = `${pick([edge('var(--rule)'), edge(), 'box-shadow:0 1px 4px #0004;'])}${round}padding:14px;background:var(--surface);--under:var(--surface)`;
    return `<div>${groupKind === 'above' ? title : ''}<div role=group aria-labelledby=${id} style="${look}">${groupKind === 'card' ? title : ''}${body}</div></div>`;
  }

  const toolbar = () =>
    `<div style="${row}gap:${int(2, 12)}px">${some(1, 8, tool)}${chance(0.5) ? forms.unlabelled(pick(['field', 'field', 'dropdown']), int(120, 420)) : ''}${chance(0.4) ? forms.pair() : ''}${some(0, 2, () => button())}</div>`;
  const DECOYS = [
    heading,
    () => `<div>${some(1, 4, () => `${phrase(4, 14)}. ${chance(0.4) ? link() : ''} `)}</div>`,
    () =>
      `<div style="${row}gap:8px;padding:${theme.pad}px 12px;${round}background:${tone()};${chance(0.5) ? edge() : ''}">${chance(0.6) ? icon() : ''}${phrase(2, 9)}</div>`,
    () =>
      `<div style="${row}gap:8px">${pick([avatar, swatch, icon])()}${phrase(1, 3)}${some(0, 3, () => badge())}</div>`,
    () =>
      `<div style="height:${int(4, 16)}px;width:${int(30, 100)}%;${round}background:linear-gradient(90deg,var(--accent) ${int(5, 95)}%,var(--rule) 0)"></div>`,
    () =>
      `<div style="${row}gap:12px">${some(2, 4, () => `<div style="flex:1;padding:10px;${edge('var(--rule)')}${round}background:var(--surface)">${forms.help().replace(/>(\S+ \S+).*</, '>$1<')}<div style=font-size:180%>${int(0, 900)}</div></div>`)}</div>`,
    () =>
      `<div style="display:grid;grid-template-columns:150px auto;gap:${gap}px">${some(2, 4, () => `<b>${phrase(1, 2)}${theme.colon}</b><span>${words.value()}</span>`)}</div>`,
    () => `<div style="border-bottom:1px solid var(--border);padding-bottom:4px;font-weight:600">${phrase(1, 3)}</div>`,
    () =>
      `<div style="${row}align-items:end;gap:${int(2, 20)}px;height:90px;border-bottom:1px solid var(--muted)">${some(4, 12, () => `<i style="width:${size * 2}px;height:${int(10, 100)}%;background:var(--accent)"></i>`)}</div>`,
    () =>
      `<ul style="margin:0;list-style:${pick(['disc', 'circle', 'square', 'decimal'])}">${some(2, 4, () => `<li>${chance(0.5) ? link() : phrase(1, 6)}`)}</ul>`,
  ];

  function block(room, isInner) {
    const form = () => forms.form(room);
    const decoy = () => pick(DECOYS)();
    const halves = () =>
      `<div style="display:grid;grid-template-columns:1fr 1fr;gap:16px;align-items:start">${group(room / 2 - 8)}${group(room / 2 - 8)}</div>`;
    return pick([
      form,
      form,
      form,
      ...(kit ? [form, form, form, form, buttons] : []),
      () => table(room),
      () => table(room),
      tabs,
      buttons,
      toolbar,
      () =>
        pick([
          tabs,
          () => joined(pick(['plain', 'muted', 'outline'])),
          () => button({ isWide: true, kind: 'primary' }),
        ])(),
      decoy,
      decoy,
      decoy,
      ...(isInner ? [] : [() => group(room), room > 640 ? halves : form]),
    ])();
  }
  const stack = (content, padding) =>
    `<div style="display:grid;grid-template-columns:minmax(0,1fr);align-content:start;gap:${gap + 6}px;padding:${padding}px;overflow:hidden;flex:1">${content}</div>`;

  function app(room) {
    const side = room > 700 && chance(0.5) ? int(150, 260) : 0;
    const padding = int(8, 36);
    const inner = Math.min(room - side, pick([2000, 2000, int(500, 900)])) - 2 * padding;
    const menuBar = `<div style="${row}background:${step(pick([0, 3]))}">${some(3, 8, () => `<span role=menuitem style="padding:4px 8px">${phrase(1, 1)}</span>`)}</div>`;
    const header = `<div style="${row}gap:18px;padding:10px 16px;${pick(['border-bottom:1px solid var(--rule)', 'background:var(--accent);color:#fff;--ink:#fff;--muted:#fff', 'background:#24292f;color:#eee;--ink:#eee;--muted:#bbb'])}"><b>${phrase(1, 2)}</b>${some(0, 4, () => `<span>${phrase(1, 1)}</span>`)}<i style=flex:1></i>${some(0, 3, () => controls.button({ text: '', kind: 'ghost', isOff: false }))}${chance(0.4) ? avatar() : ''}</div>`;
    const sidebar = side
      ? `<div style="flex:none;box-sizing:border-box;width:${side}px;padding:8px;background:${step(pick([0, 3, 6]))};border-right:1px solid var(--rule)">${chance(0.3) ? forms.unlabelled('field', side) : ''}${list()}</div>`
      : '';
    const bar = pick([menuBar + (chance(0.6) ? `<div style=padding:4px>${toolbar()}</div>` : ''), header, header, '']);
    return `${bar}<div style="display:flex;flex:1;min-height:0">${sidebar}<div style="display:flex;width:${inner + 2 * padding}px">${stack((chance(0.5) ? heading() : '') + some(chance(0.12) ? 1 : 4, chance(0.2) ? 4 : 7, () => block(inner)), padding)}</div></div>`;
  }

  const lights = ['#ff5f57', '#febc2e', '#28c840']
    .map((colour) => `<i style="width:12px;height:12px;border-radius:6px;background:${colour}"></i>`)
    .join('');
  const titleBar = () =>
    `<div style="${row}flex:none;gap:8px;padding:5px 10px;background:${pick([step(0), step(8), 'var(--wash)'])}">${theme.family === 'mac' ? lights : ''}<b style="flex:1;text-align:center">${phrase(1, 3)}</b></div>`;
  const shadow = () =>
    pick(['box-shadow:0 10px 40px #0006;', `${edge()}box-shadow:0 4px 14px #0003;`, edge('var(--muted)')]);

  function dialog() {
    const dims = chance(0.7);
    const room = Math.min(width - 60, int(280, 760));
    const isDrawer = dims && chance(0.15);
    const place = isDrawer
      ? 'right:0;top:0;bottom:0'
      : `left:${(width - room) / 2 + (dims ? 0 : int(-120, 120))}px;top:${int(40, height / 3)}px;max-height:${(2 * height) / 3 - 10}px;${round}`;
    const title = dims
      ? `<div style="${row}justify-content:space-between">${heading()}${chance(0.5) ? tool() : ''}</div>`
      : '';
    const body = chance(0.3) ? DECOYS[1]() : forms.form(room - 40, int(1, 5));
    const backdrop = dims
      ? `<div style="position:fixed;inset:0;background:${chance(0.85) || theme.isDark ? `rgb(0 0 0/${int(18, 75)}%)` : 'rgb(255 255 255/65%)'};${chance(0.1) ? 'backdrop-filter:blur(2px)' : ''}"></div>`
      : '';
    const footer = `<div style="padding:10px 20px 16px;${chance(0.3) ? `border-top:1px solid var(--rule);background:${step(3)}` : ''}">${buttons()}</div>`;
    return `${backdrop}<div role=dialog style="position:fixed;display:flex;flex-direction:column;overflow:hidden;width:${room}px;${place};background:var(--surface);--under:var(--surface);${dims && !theme.isDark && chance(0.4) ? '' : shadow()}">${dims ? '' : titleBar()}${stack(title + body, 20)}${footer}</div>`;
  }

  function menu() {
    const hasIcons = chance(0.35);
    const hasKeys = chance(0.35);
    const lit = int(-3, 4);
    const high = size + int(6, 20);
    const item = (at) => {
      const isOff = at !== lit && chance(0.15);
      const rule = at > 0 && chance(0.15) ? '<div style="margin:4px 0;border-top:1px solid var(--rule)"></div>' : '';
      return `${rule}<div role=menuitem aria-disabled=${isOff} aria-selected=${at === lit} style="${row}gap:8px;height:${high}px;padding:0 14px;${at === lit ? chosen : ''}${controls.faded(isOff, false)}">${hasIcons ? icon() : ''}<span style=flex:1>${phrase(1, 3)}${chance(0.2) ? '…' : ''}</span>${hasKeys && chance(0.6) ? `<span style=margin-left:24px>Ctrl+${phrase(1, 1)[0]}</span>` : ''}</div>`;
    };
    return `<div role=menu style="position:fixed;left:${int(0, width - 300)}px;top:${int(24, height / 2)}px;min-width:${int(100, 300)}px;padding:4px 0;${round}background:var(--surface);${shadow()}">${some(2, 10, item)}</div>`;
  }

  const isWindow = !kit && chance(theme.family === 'mac' ? 0.7 : 0.12);
  const room = isWindow ? int(Math.min(520, width - 80), width - 80) : width;
  const wallpaper = `linear-gradient(${int(0, 360)}deg,hsl(${int(0, 360)} 60% ${int(15, 70)}%),hsl(${int(0, 360)} 60% ${int(15, 70)}%))`;
  const main = `<div style="position:fixed;isolation:isolate;display:flex;flex-direction:column;overflow:hidden;background:var(--ground);${isWindow ? `left:${(width - room) / 2}px;width:${room}px;top:${int(10, 80)}px;bottom:${int(10, 120)}px;${round}${shadow()}` : 'inset:0'}">${isWindow ? titleBar() : ''}${app(room)}</div>`;
  const colours = ['ground', 'surface', 'well', 'ink', 'muted', 'pale', 'border', 'rule', 'accent', 'wash'].map(
    (name) => `--${name}:${theme[name]}`,
  );
  return `<div style="position:fixed;inset:0;${colours.join(';')};--under:var(--ground);color-scheme:${theme.isDark ? 'dark' : 'light'};color:var(--ink);font:${size}px/1.3 '${theme.font}';background:${wallpaper}">${main}${chance(0.27) ? dialog() : ''}${chance(0.18) ? menu() : ''}</div>`;
}
