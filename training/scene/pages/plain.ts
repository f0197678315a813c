// A made-up page as people write one by hand: the browser's own controls, a few rules of style, and often little on it.
import { controlsOf } from './controls.ts';
import { newId } from './forms.ts';
import { themeOf } from './theme.ts';
import { wordsOf } from './words.ts';

export function plainPageOf(random, { width }, icons) {
  const theme = { ...themeOf(random), family: 'flat' };
  const words = wordsOf(theme);
  const controls = controlsOf(theme, words, icons);
  const { int, pick, chance, step, isDark } = theme;
  const { phrase } = words;
  const some = (least, most, make) => Array.from({ length: int(least, most) }, (_, at) => make(at)).join('');
  const ground = isDark ? theme.ground : pick(['#fff', '#fff', '#f6f7f9', theme.ground]);
  const well = isDark ? theme.well : '#fff';
  const boxed = `font:inherit;color:inherit;padding:${int(2, 10)}px ${int(3, 14)}px;border:1px solid ${pick([theme.border, step(35)])};border-radius:${int(0, 8)}px;background:${well};`;
  const isStyled = chance(0.7);
  const fieldStyle = isStyled
    ? pick([
        boxed,
        boxed,
        boxed,
        `${boxed}border:0;background:${step(7)};`,
        `${boxed}border-width:0 0 1px;border-radius:0;background:none;`,
      ])
    : pick(['', 'font:inherit;']);
  const buttonStyle = isStyled
    ? pick([boxed, boxed, `${boxed}background:${step(6)};`, `${boxed}border:0;background:${theme.accent};color:#fff;`])
    : pick(['', 'font:inherit;', 'font:inherit;padding:8px 16px;']);
  const faded = pick([
    `opacity:${theme.opacity};`,
    `color:${theme.muted};background:${step(int(6, 10))};border-color:${theme.border};`,
    `color:${theme.pale};background:${step(int(4, 10))};border-color:${pick([theme.rule, theme.border])};`,
  ]);
  const state = (style, isOff) => `${isOff ? 'disabled' : ''} style="${style}${isOff && isStyled ? faded : ''}"`;
  const named = (id, text) =>
    `<span id=${id} style="${theme.labelStyle.replace('var(--muted)', theme.muted)}">${text}</span>`;
  const button = () =>
    `<button ${state(`${buttonStyle}margin:4px ${int(0, 10)}px 4px 0;${chance(0.06) ? 'width:220px;' : ''}`, chance(0.13))}>${chance(0.07) ? pick(['+', '−', '×', 'OK', 'No', '1']) : phrase(1, 2)}</button>`;
  const usualWidth = int(120, 420);

  const underlined = `${boxed}border-width:0 0 1px;border-radius:0;background:none;padding-left:0;`;
  const mixesStyles = isStyled && chance(0.6);

  function input(id, isBare, isOff = chance(0.1)) {
    const ring = !isOff && chance(0.1) ? `outline:${pick(['auto 1px', `2px solid ${theme.accent}`])};` : '';
    const shared = (more) =>
      `${id ? `aria-labelledby=${id}` : ''} ${state(`${mixesStyles ? pick([boxed, boxed, underlined, underlined, `${boxed}border:0;background:${step(7)};`]) : fieldStyle}${ring}${more}`, isOff)}`;
    const wide = `width:${chance(0.7) ? usualWidth : int(30, 300)}px;max-width:100%;`;
    const value = chance(0.5) && !isBare ? words.value() : '';
    const hint = `placeholder="${chance(0.25) || !id ? phrase(1, 3) : ''}"`;
    const line = () => `<input ${shared(wide + (isBare ? 'border:0;background:none;' : ''))} ${hint} value="${value}">`;
    if (isBare) return line();
    return pick([
      line,
      line,
      () =>
        chance(0.5)
          ? line()
          : `<input type=range ${id ? `aria-labelledby=${id}` : ''} ${isOff ? 'disabled' : ''} value=${int(0, 100)}>`,
      line,
      line,
      () => `<textarea ${shared(`${wide}resize:none;background:none;`)} rows=${int(3, 12)}></textarea>`,
      () =>
        `<input ${shared('')} type=${pick(['date', 'time', 'number', 'password', 'search', 'datetime-local'])} value="${pick(['', '12'])}">`,
      () => `<select ${shared(chance(0.4) ? wide : '')}><option>${phrase(1, 2)}<option>${phrase(1, 3)}</select>`,
      () => `<select ${shared('')}><option>${phrase(1, 2)}</select>`,
      () =>
        `<textarea ${shared(`${wide}vertical-align:${pick(['top', 'baseline'])};`)} rows=${int(2, 8)} ${hint}>${value}</textarea>`,
    ])();
  }

  const toggleSize = chance(0.2) ? `width:${theme.toggle}px;height:${theme.toggle}px;` : '';
  const toggle = (type, id, isOn = chance(0.5)) =>
    `<input type=${type} ${id ? `aria-labelledby="${id}"` : ''} ${isOn ? 'checked' : ''} ${chance(0.22) ? 'disabled' : ''} style="${toggleSize}">`;
  function toggles() {
    const type = pick(['checkbox', 'checkbox', 'radio']);
    const isLabelFirst = chance(0.2);
    const between = pick(['<br>', '<br>', ' &nbsp; ', ' &nbsp; &nbsp; ', '<br><br>']);
    return some(1, 4, () => {
      const id = newId();
      const parts = [
        toggle(type, id),
        `<span id=${id} style="${chance(0.05) ? 'text-decoration:line-through' : ''}">${phrase(1, 3)}</span>`,
      ];
      return (isLabelFirst ? parts.reverse() : parts).join(' ') + between;
    });
  }

  const layout = pick(['above', 'above', 'inline', 'column']);
  function labelled() {
    const id = newId();
    const isOff = chance(0.22);
    const label = `<span style="${isOff && chance(0.75) ? `color:${pick([theme.muted, theme.pale])}` : ''}">${named(id, phrase(1, 2) + theme.colon)}</span>`;
    const help = chance(0.2)
      ? `<span style=color:${theme.muted}>${some(1, 3, () => `${phrase(4, 8)}.<br>`)}</span>`
      : '';
    const after = chance(0.15) ? ` ${button()}` : '';
    const how = chance(0.8) ? layout : pick(['above', 'inline', 'column']);
    const lead = chance(0.1) ? `${some(1, 2, () => controls.button({ text: '', kind: 'plain' }))} ` : '';
    if (how === 'above' && chance(0.12)) return `${label}<br>${help}${toggle('checkbox', id)}`;
    if (how === 'above') return `${label}<br>${help}${lead}${input(id, false, isOff)}${after}`;
    if (chance(0.1))
      return `<div style="display:flex;align-items:${pick(['start', 'baseline'])};gap:${int(4, 14)}px">${toggle('checkbox', id)}${label}${input(id, false, isOff)}</div>`;
    return `<span style="${how === 'column' ? 'display:inline-block;width:190px' : ''}">${label}</span> ${input(id, false, isOff)}${after}`;
  }

  function editor() {
    const id = newId();
    const tools = some(
      3,
      9,
      () =>
        `<span role=button style="display:inline-block;width:26px;text-align:center;border:1px solid ${theme.border};margin-right:-1px">${pick([...'BIUSHP'])}</span>`,
    );
    const area = `<div role=textbox aria-labelledby=${id} style="width:${usualWidth + 150}px;height:${int(60, 200)}px;border:1px solid ${theme.border};background:${well}">${chance(0.5) ? phrase(2, 8) : ''}</div>`;
    const footer = chance(0.3)
      ? `<div style="box-sizing:border-box;width:${usualWidth + 152}px;padding:12px;border:1px solid ${theme.border};border-top:0;background:${step(7)}">${labelled()}</div>`
      : '';
    return `<div style="display:${pick(['flex', 'block'])};gap:8px">${named(id, phrase(1, 1) + theme.colon)}<div>${chance(0.7) ? tools : ''}${area}${footer}</div></div>`;
  }

  function switchRow() {
    const id = newId();
    return `<div style="display:flex;justify-content:space-between;width:${usualWidth + 150}px;padding-bottom:10px;border-bottom:1px solid ${theme.border}"><span id=${id}>${phrase(1, 3)}</span>${controls.toggle('switch', { id, isOn: chance(0.5) })}</div>`;
  }

  function table() {
    const cell = `padding:${int(2, 10)}px ${int(6, 40)}px ${int(2, 10)}px 6px;text-align:left;${pick(['', `border-bottom:1px solid ${theme.border}`, `border:1px solid ${theme.border}`])}`;
    const tools = some(1, 3, () => controls.button({ text: '', kind: 'ghost', isOff: false }));
    const columns = [
      ...(chance(0.3) ? [() => toggle('checkbox')] : []),
      () => phrase(1, 2),
      ...Array.from({ length: int(0, 3) }, () => pick(words.values)),
      ...pick([[], [button], [button], [() => tools]]),
    ];
    const head = chance(0.7)
      ? `<tr style="${chance(0.4) ? `background:${step(6)}` : ''}">${columns.map(() => `<th style="${cell}">${phrase(1, 1)}`).join('')}`
      : '';
    const current = chance(0.25) ? 1 : -1;
    return `<table style="border-collapse:collapse;font:inherit;color:inherit">${head}${some(1, 6, (at) => `<tr aria-selected=${at === current} style="${at === current ? `background:${theme.wash}` : ''}">${columns.map((make) => `<td style="${cell}">${make()}`).join('')}`)}</table>`;
  }

  /** Settings as a table: a name in one cell, and its control in the next. */
  function settings() {
    const cell = `padding:${int(1, 6)}px ${int(2, 8)}px;width:${int(200, 340)}px;${pick(['', `border:1px solid ${theme.rule}`, `border:1px solid ${theme.border}`])}`;
    const rows = some(3, 10, () => {
      const id = newId();
      const control = chance(0.5) ? toggle('checkbox', id) : input(id, false);
      return `<tr><td style="${cell}"><span id=${id}>${phrase(1, 4)}</span><td style="${cell}">${control}`;
    });
    return `<table style="border-collapse:collapse;font:inherit;color:inherit">${rows}</table>`;
  }

  const groupKind = pick(['legend', 'above', 'above', 'inside']);
  function group() {
    const id = newId();
    const title = `<span id=${id} style=font-weight:${pick([400, 700, 700])}>${phrase(1, 3)}</span>`;
    const body = some(1, 3, () => `<p>${pick([labelled, labelled, toggles])()}</p>`);
    const look = `max-width:${usualWidth + 260}px;padding:${int(2, 16)}px 16px;border:1px solid ${theme.border};border-radius:${pick([0, theme.radius])}px`;
    if (groupKind === 'legend')
      return `<fieldset style="max-width:${usualWidth + 260}px"><legend>${title}</legend>${body}</fieldset>`;
    return `${groupKind === 'above' ? title : ''}<div role=group aria-labelledby=${id} style="margin-top:5px;${look}">${groupKind === 'inside' ? title : ''}${body}</div>`;
  }

  function tabs() {
    const current = int(0, 2);
    const chosen = pick([
      `color:${theme.accent};border-bottom:2px solid`,
      `font-weight:700;border-bottom:3px solid ${theme.accent}`,
      `background:${ground};border:1px solid ${theme.border};border-bottom:0;margin-bottom:-1px`,
    ]);
    const usual =
      chosen.includes('background') && chance(0.6)
        ? `color:${theme.accent};background:${step(6)};border:1px solid ${theme.rule};border-bottom:0`
        : '';
    const padding = `padding:${int(6, 12)}px ${int(10, 20)}px;`;
    return `<div style="display:flex;border-bottom:1px solid ${theme.border}">${some(3, 5, (at) => `<div role=tab aria-selected=${at === current} style="${padding}${at === current ? chosen : usual}">${phrase(1, 1)}</div>`)}</div>`;
  }

  /** A solid shape of no meaning. */
  function logo() {
    const [across, down] = [int(3, 12), int(3, 12)];
    const path = pick([
      `M1 1h16v${down}h-${across}v${16 - down}H1z`,
      `M9 1l8 16H1z`,
      `M1 1h${across}v${down}h${16 - across}v${16 - down}H1z`,
      `M9 1l8 8-8 8-8-8z`,
    ]);
    return `<svg width=${theme.icon} height=${theme.icon} viewBox="0 0 18 18"><path d="${path}" fill="${pick([theme.muted, theme.ink, theme.accent])}"/></svg>`;
  }

  const text = () => phrase(1, 9);
  const buttons = () => some(1, 3, button);
  const BLOCKS = [
    ...[
      labelled,
      labelled,
      labelled,
      labelled,
      labelled,
      labelled,
      toggles,
      toggles,
      buttons,
      buttons,
      text,
      text,
      table,
      table,
    ],
    () => input(undefined, chance(0.3)),
    () => pick([editor, switchRow])(),
    group,
    settings,
    () => `${group()}<br>${group()}`,
    tabs,
    () =>
      `<h2 style="display:flex;align-items:center;gap:${int(8, 40)}px;margin:0">${phrase(1, 2)}${pick([controls.icon, logo])()}</h2>`,
    () => some(2, 4, () => `${phrase(1, 2)} &nbsp; &nbsp; &nbsp; `),
    () => `<h${int(1, 3)} style=margin:0>${phrase(1, 3)}</h1>`,
    () => some(1, 4, () => `<a href=#>${phrase(1, 2)}</a> ${pick(['|', '&nbsp;'])} `),
    () =>
      `<div style="${pick(['', 'display:inline-block;'])}padding:${int(4, 16)}px;${pick(['background:#222;color:#fff', `background:${theme.wash}`, 'color:#b00;border:1px solid', 'background:#dfd;color:#050', `background:${step(6)}`])}">${phrase(2, 7)}</div>`,
    () =>
      `<div style="max-width:${usualWidth + 200}px;padding:16px;border:1px solid ${theme.border};border-radius:${theme.radius}px;background:${well}">${text()}<p>${pick([buttons, text])()}</div>`,
  ];
  const blocks = (least, most) =>
    some(least, most, () => `<div style="margin-bottom:${theme.gap + 6}px">${pick(BLOCKS)()}</div>`);
  const dims = chance(0.8);
  const dialog = `${dims ? `<div style="position:fixed;inset:0;background:rgb(0 0 0/${pick([10, int(20, 70), int(30, 70), 60])}%)"></div>` : ''}<div role=dialog style="position:fixed;left:${int(15, 45)}%;top:${int(15, 45)}%;max-width:52%;padding:${int(12, 28)}px;background:${pick([well, well, step(4)])};border:${pick([dims ? 0 : 1, 1, 2, 3])}px solid ${step(pick([40, 100]))};border-radius:${pick([0, 0, theme.radius])}px">${pick([text, () => `<h3 style=margin-top:0>${phrase(1, 3)}</h3>`])()}<p>${chance(0.5) ? `${labelled()}<p>` : ''}${buttons()}</div>`;
  const browser = `<div style="position:fixed;top:0;left:0;right:0;font:13px Inter;color:#222;background:#dfe3ee"><div style="display:flex;height:40px;align-items:end;gap:12px;padding:0 40px"><span role=tab aria-selected=true style="width:200px;padding:9px 14px;border-radius:9px 9px 0 0;background:#fff">${phrase(1, 2)}</span></div><div style="display:flex;align-items:center;gap:18px;height:46px;padding:0 14px;background:#fff;border-bottom:1px solid #ddd">${some(3, 3, () => `<span role=button>${controls.icon(16)}</span>`)}<div role=textbox style="flex:1;padding:9px 36px;border-radius:20px;background:#edf0f7">${phrase(1, 1).toLowerCase()}.test/${int(1, 999)}</div><span role=button>${controls.icon(16)}</span></div></div>`;
  const itemPadding = `padding:${int(4, 9)}px 14px`;
  const menu = `<div role=menu style="position:fixed;left:${int(10, 70)}%;top:${int(15, 50)}%;min-width:${int(110, 220)}px;padding:4px 0;border:1px solid ${theme.border};border-radius:${theme.radius / 2}px;box-shadow:0 4px ${int(6, 18)}px #0003;background:${well}">${some(2, 6, () => `<div role=menuitem style="${itemPadding}">${phrase(1, 2)}</div>`)}</div>`;
  const hasBrowser = chance(0.4);
  const column = () =>
    `<div style=flex:1>${chance(0.5) ? `<h${int(1, 2)} style=margin-top:0>${phrase(1, 2)}</h1>` : ''}${blocks(1, pick([2, 4, 9]))}</div>`;
  const colours = ['well', 'ink', 'muted', 'pale', 'border', 'rule', 'accent', 'wash'].map(
    (name) => `--${name}:${theme[name]}`,
  );
  const font = `${int(13, 18)}px '${pick([theme.font, 'Liberation Sans', 'Liberation Sans', 'DejaVu Sans'])}'`;
  return `<div style="position:fixed;inset:0;display:flex;gap:60px;padding:${hasBrowser ? 110 : 24}px ${int(8, width / 4)}px;${colours.join(';')};color-scheme:${isDark ? 'dark' : 'light'};font:${font};color:${theme.ink};background:${ground}">${column()}${chance(0.25) ? column() : ''}${chance(0.25) ? dialog : ''}${chance(0.15) ? menu : ''}${hasBrowser ? browser : ''}</div>`;
}
