// The controls of a made-up page as HTML. Their ARIA roles are what the truth is taken from.
const PATHS = {
  tick: 'M3 8.5l3.5 3.5L13 4.5',
  cross: 'M4 4l8 8M12 4l-8 8',
  dash: 'M4 8h8',
  chevron: 'M4 6l4 4 4-4',
  both: 'M5 6l3-3 3 3M5 10l3 3 3-3',
  triangle: 'M4.500 6.500h7L8 10.500z',
};

export function controlsOf(theme, words, icons) {
  const { int, pick, chance, size, family, radius, height, pad, step } = theme;
  const stroke = 1.3 + 1.3 * theme.next();
  const tickRadius = family === 'classic' ? 0 : Math.min(radius, int(1, 5));
  const ring = pick([1, 1, 1, 2]);
  const dot = int(35, 62);
  const isDotHole = theme.tick === 'filled' && chance(0.55);
  const buttonKinds = ['plain', 'plain', 'plain', 'primary', 'primary', 'outline', 'muted', 'soft', 'ghost'];
  const isUpper = family === 'material' && chance(0.6);
  const sign = (name, side) =>
    `<svg width=${side} height=${side} viewBox="0 0 16 16" style="flex:none;display:block"><path d="${PATHS[name]}" stroke=currentColor stroke-width=${name === 'triangle' ? 1 : stroke} fill=${name === 'triangle' ? 'currentColor' : 'none'} /></svg>`;
  const icon = (side = theme.icon, colour = '') => {
    const { name, svg } = pick(icons);
    return svg.replace(
      '<svg',
      `<svg data-icon="${name}" width=${side} height=${side} style="flex:none;display:block;${colour && `color:${colour}`}"`,
    );
  };
  /** An app's icon, which is as square as a checkbox. */
  const tile = () =>
    `<svg width=${size + 8} height=${size + 8} viewBox="0 0 24 24" style=flex:none><rect x=1 y=1 width=22 height=22 rx=5 stroke="#8888" fill="${pick(['#111', '#333', '#eee', `hsl(${int(0, 360)} 80% 50%)`])}"/>${pick(icons).svg.replace('<svg', `<svg x=4 y=4 width=${pick([8, 16, 16])} height=16 color="${pick(['#fff', '#fff', '#888'])}"`)}</svg>`;
  const row = 'display:flex;align-items:center;box-sizing:border-box;white-space:nowrap;';
  const edge = (colour = 'var(--border)') => `border:1px solid ${colour};`;
  const sunken = 'border:2px solid;border-color:#777 #eee #eee #777;';
  const raised =
    {
      classic: `border:${ring}px solid;border-color:#fff #555 #555 #fff;background:var(--ground);`,
      gradient: `${edge()}background:linear-gradient(${pick([`${step(-5)},${step(7)}`, `var(--wash),${step(-6)} 35%,var(--wash)`])});`,
      mac: `background:${theme.isDark ? step(20) : '#fff'};box-shadow:0 0 0 .5px #0003,0 1px 2px #0003;`,
    }[family] ?? `${edge()}background:${pick(['var(--well)', step(4)])};`;
  const greyFill = pick([step(0), step(5), step(8), step(10)]);
  const faded = (isOff, hasFill = true) =>
    !isOff
      ? ''
      : theme.fading === 'opacity'
        ? `opacity:${theme.opacity};`
        : `color:var(--pale);${hasFill ? `background:${greyFill};border-color:var(--rule);` : ''}`;
  const stated = ({ isOff, id }) => `${isOff ? 'aria-disabled=true' : ''} ${id ? `aria-labelledby=${id}` : ''}`;
  const line = `border-bottom:1px solid ${pick(['var(--muted)', 'var(--border)'])};`;
  const frame = {
    outlined: `${edge()}background:var(--well);border-radius:${radius}px;`,
    notched: `${edge()}border-radius:4px;`,
    shadow: `background:var(--well);border-radius:${radius}px;box-shadow:0 0 0 1px var(--rule),0 1px 2px #0003;`,
    tinted: `background:${step(int(4, 9))};border-radius:${radius}px;`,
    filled: `background:${step(int(4, 8))};border-radius:4px 4px 0 0;${line}`,
    underline: line,
    sunken: `${sunken}background:#fff;`,
  }[theme.field];
  const focus = pick([
    'outline:2px solid var(--accent);outline-offset:-1px;',
    'box-shadow:0 0 0 3px var(--wash);border-color:var(--accent);',
    'outline:2px solid var(--accent);outline-offset:2px;',
    'border-color:var(--accent);',
  ]);
  const caret =
    '<i style="display:inline-block;width:1px;height:1.2em;background:var(--ink);vertical-align:middle;flex:none"></i>';
  const sized = ({ width, top = 0, tall = 0 }) =>
    `width:${width}px;max-width:100%;height:${height + top + tall}px;padding:${top}px ${pad}px 0;overflow:hidden;flex:none;`;

  function field(options) {
    const { value, hint, isOff, hasFocus, isWrong, lines, width } = options;
    if (family === 'browser') {
      const shared = `${stated(options)} ${isOff ? 'disabled' : ''} placeholder="${hint ?? ''}" style="width:${width}px;max-width:100%;box-sizing:border-box;${chance(0.5) ? 'font:inherit;padding:6px' : ''}"`;
      return lines
        ? `<textarea rows=${lines} ${shared}>${value}</textarea>`
        : `<input ${shared} type=${pick(['text', 'text', 'text', 'text', 'date', 'password'])} value="${value}">`;
    }
    const shown = value
      ? `<span style="${hasFocus && chance(0.3) ? 'background:var(--accent);color:#fff' : ''}">${value}</span>`
      : '';
    const text = `${shown}${hasFocus ? caret : ''}${!value && hint ? `<span style="color:var(--${pick(['pale', 'muted'])})">${hint}</span>` : ''}`;
    const state = `${faded(isOff)}${hasFocus ? focus : isWrong ? 'border-color:#d33;' : ''}`;
    if (lines) {
      const isCode = chance(0.25);
      const more = Array.from(
        { length: value ? int(0, lines - 1) : 0 },
        (_, at) => `<br>${isCode ? `${at + 2} &nbsp; ` : ''}${words.phrase(1, 7)}`,
      );
      return `<div role=textbox ${stated(options)} style="box-sizing:border-box;${frame}${sized({ ...options, top: 6 + (options.top ?? 0), tall: lines * size * 1.3 })}border-radius:${Math.min(radius, 8)}px;${isCode ? 'font-family:monospace;' : 'resize:vertical;'}${state}">${isCode ? '1 &nbsp; ' : ''}${text}${more.join('')}</div>`;
    }
    const spin = `<span style="${row}align-self:stretch;margin-right:-${pad}px;border-left:1px solid var(--border)">${sign('both', 16)}</span>`;
    const end = chance(0.22)
      ? pick([
          icon(size, 'var(--muted)'),
          width < 200 ? spin : '',
          `<span style="color:var(--muted)">${pick(['kg', '%', 'px'])}</span>`,
        ])
      : '';
    const start =
      chance(0.18) && width > 140 ? `<span style=margin-right:6px>${icon(size, 'var(--muted)')}</span>` : '';
    const align = chance(0.1) ? pick(['flex-end', 'center']) : 'start';
    return `<div role=textbox ${stated(options)} style="${row}${frame}${sized(options)}${state}">${start}<span style="${row}flex:1;overflow:hidden;justify-content:${width < 200 ? align : 'start'}">${text}</span>${end}</div>`;
  }

  function dropdown(options) {
    const { value, isOff, hasFocus, width } = options;
    if (family === 'browser')
      return `<select ${stated(options)} ${isOff ? 'disabled' : ''} style="min-width:${pick([0, width])}px;${chance(0.5) ? 'font:inherit;padding:5px' : ''}"><option>${value}</select>`;
    const side = Math.min(height - 4, size + 2);
    const arrow =
      {
        cap: `<span style="border-radius:4px;margin-right:${2 - pad}px;${isOff ? '' : 'background:var(--accent);color:#fff'}">${sign(pick(['both', 'both', 'chevron']), side)}</span>`,
        bare: `<span style="border-radius:5px;margin-left:6px;background:${step(pick([0, 8]))}">${sign('both', side)}</span>`,
        button: `<span style="${row}align-self:stretch;margin-right:-${pad}px;padding:0 3px;${raised}border-top:0;border-bottom:0;border-right:0">${sign(pick(['triangle', 'chevron']), side)}</span>`,
      }[theme.arrow] ?? sign(theme.arrow, side);
    if (theme.arrow === 'bare')
      return `<div role=combobox ${stated(options)} style="${row}display:inline-flex;${faded(isOff, false)}">${value || 'None'}${arrow}</div>`;
    const look = ['mac', 'gradient'].includes(family) ? `${raised}border-radius:${radius}px;` : frame;
    return `<div role=combobox ${stated(options)} style="${row}${look}${sized(options)}${faded(isOff)}${hasFocus ? focus : ''}"><span style="flex:1;overflow:hidden;${chance(0.12) ? 'color:var(--muted)' : ''}">${value}</span>${arrow}</div>`;
  }

  function toggle(role, options) {
    const { isOn, isOff, hasFocus } = options;
    const isMixed = role === 'checkbox' && chance(0.04);
    if (family === 'browser' && role !== 'switch')
      return `<input type=${role} ${stated(options)} ${isOff ? 'disabled' : ''} ${isOn ? 'checked' : ''}>`;
    const side = theme.toggle;
    const accent = isOff && theme.fading === 'grey' ? 'var(--pale)' : 'var(--accent)';
    const open = `<span role=${role} aria-checked=${isMixed ? 'mixed' : isOn} ${stated(options)} style="${row}flex:none;position:relative;${hasFocus ? focus : ''}`;
    if (role === 'switch') {
      const high = Math.round(side * 1.25);
      const track = theme.knob === 'over' ? Math.round(high * 0.7) : high;
      const knob = { over: high, small: Math.round(high * 0.6) }[theme.knob] ?? high - 4;
      const round = `border-radius:${theme.knob === 'square' ? 3 : 20}px;`;
      const isHollow = theme.knob === 'small' && !isOn;
      const fill = theme.knob === 'over' && isOn ? accent : isHollow ? 'var(--muted)' : '#fff';
      return `${open}${isOff ? `opacity:${theme.opacity};` : ''}width:${Math.round(high * (1.6 + dot / 150))}px;height:${high}px;justify-content:${isOn ? 'end' : 'start'}"><i style="position:absolute;box-sizing:border-box;inset:${(high - track) / 2}px 0;${round}${isHollow ? edge('var(--muted)') : `background:${isOn ? accent : 'var(--border)'}`};${theme.knob === 'over' && isOn ? 'opacity:.5' : ''}"></i><i style="position:relative;width:${knob}px;height:${knob}px;margin:0 ${(high - knob) / 2}px;${round}background:${fill};box-shadow:0 1px 2px #0005"></i></span>`;
    }
    const isSet = isOn || isMixed;
    const isFilled = isSet && (role === 'radio' ? isDotHole : theme.tick === 'filled');
    const colour = ['ink', 'cross'].includes(theme.tick) && !isOff ? 'var(--ink)' : accent;
    const empty =
      theme.field === 'sunken'
        ? `${sunken}background:#fff;`
        : ['gradient', 'mac'].includes(family)
          ? raised
          : `border:${ring}px solid ${isSet ? colour : ring > 1 ? 'var(--muted)' : 'var(--border)'};background:var(--well);`;
    const mark =
      role === 'radio'
        ? `<i style="width:${dot}%;height:${dot}%;border-radius:50%;background:currentColor"></i>`
        : sign(isMixed ? 'dash' : theme.tick === 'cross' ? 'cross' : 'tick', side - (dot > 50 ? 0 : 3));
    return `${open}justify-content:center;width:${side}px;height:${side}px;border-radius:${role === 'radio' ? '50%' : `${tickRadius}px`};${isFilled ? `background:${accent};color:${theme.onAccent};${theme.fading === 'opacity' ? faded(isOff) : ''}` : `${empty}color:${colour};${faded(isOff)}`}">${isSet ? mark : ''}</span>`;
  }

  function slider(options) {
    if (family === 'browser')
      return `<input type=range ${stated(options)} ${options.isOff ? 'disabled' : ''} value=${int(0, 100)}>`;
    const share = int(0, 100);
    const knob = `width:${family === 'classic' ? 9 : theme.toggle}px;height:${theme.toggle}px;${chance(0.5) ? `${raised}` : 'background:var(--accent);'}border-radius:${family === 'classic' ? 0 : 20}px`;
    return `<div role=slider ${stated(options)} style="${row}width:${options.width}px;max-width:100%;${options.isOff ? `opacity:${theme.opacity}` : ''}"><i style="flex:${share};height:${ring * 2 + 1}px;background:var(--accent)"></i><i style="box-sizing:border-box;${knob}"></i><i style="flex:${100 - share};height:${ring * 2 + 1}px;background:var(--border)"></i></div>`;
  }

  function button({
    text = words.phrase(1, chance(0.85) ? 2 : 3),
    kind = pick(buttonKinds),
    isOff = chance(0.14),
    isSmall,
    isWide,
  } = {}) {
    if (family === 'browser' && kind !== 'primary' && text)
      return `<button ${isOff ? 'disabled' : ''} style="${chance(0.5) ? 'font:inherit;padding:6px 12px' : ''}">${text}</button>`;
    const fill = chance(0.8) ? 'var(--accent)' : pick(['#d33', '#2a7d46', '#666', '#e90']);
    const look = {
      plain: raised,
      primary: `background:${fill};color:${theme.onAccent};`,
      outline: `${edge('var(--accent)')}color:var(--accent);`,
      muted: `${edge(pick(['var(--border)', 'var(--muted)']))}color:var(--muted);`,
      soft: `background:${pick(['var(--wash)', step(8)])};`,
      ghost: text
        ? 'color:var(--accent);font-weight:600;'
        : `color:${pick(['var(--muted)', 'var(--ink)', 'var(--ink)', fill])};`,
    }[kind];
    const high = isSmall ? Math.max(size + 8, height - 8) : height;
    const box = text
      ? `padding:0 ${pad + int(3, 10)}px;${isWide ? 'width:100%;' : `min-width:${pick([0, 0, 76])}px;`}`
      : `width:${kind === 'ghost' ? theme.icon + pad : high + 2}px;`;
    const picture = !text || chance(0.2) ? icon(Math.min(theme.icon, high - 6)) : '';
    return `<span role=button ${stated({ isOff })} style="${row}display:inline-flex;flex:none;justify-content:${isWide && chance(0.5) ? 'start' : 'center'};gap:6px;height:${high}px;${box}border-radius:${radius}px;${look}${isUpper ? 'text-transform:uppercase;font-size:.9em;' : ''}${faded(isOff, kind !== 'ghost')}${!isOff && chance(0.04) ? focus : ''}">${picture}${text}</span>`;
  }

  return { field, dropdown, toggle, slider, button, icon, tile, sign, row, raised, faded, edge };
}
