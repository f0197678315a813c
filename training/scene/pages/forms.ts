// Forms for made-up pages: controls with their labels, in the ways that apps lay them out.
let lastId = 0;
export const newId = () => `n${++lastId}`;

export function formsOf(theme, words, controls, kit) {
  const { int, pick, chance, size, gap, colon } = theme;
  const { row } = controls;
  const help = () =>
    `<div style="color:var(--muted);font-size:.86em;margin:3px 0;white-space:normal">${words.phrase(3, 11)}</div>`;
  const isFloating = theme.family === 'material' || (theme.family === 'flat' && theme.height > 34 && chance(0.2));
  const fadesLabels = chance(0.6);
  const spacing = int(4, 10);

  function labelOf({ id, isOff }, text, style = theme.labelStyle) {
    const mark = chance(0.08) ? ' <b style=color:#d33>*</b>' : '';
    return `<span style="${style};${controls.faded(isOff && fadesLabels, false)}"><span id=${id}>${text}</span>${mark}</span>`;
  }

  function optionsOf(width) {
    const isOff = chance(kit ? 0.3 : 0.12);
    return {
      id: newId(),
      isOff,
      width,
      isOn: chance(0.5),
      hasFocus: !isOff && chance(0.08),
      isWrong: chance(0.04),
      value: chance(0.55) ? words.value() : '',
      hint: chance(0.35) ? words.phrase(1, 4) : undefined,
    };
  }

  function input(role, options) {
    if (role === 'dropdown') return controls.dropdown({ ...options, value: chance(0.93) ? words.phrase(1, 2) : '' });
    if (role === 'slider') return controls.slider(options);
    if (role === 'area') return controls.field({ ...options, lines: int(2, 7) });
    return role === 'field' ? controls.field(options) : controls.toggle(role, options);
  }

  function labelled(role, isLabelFirst) {
    const options = optionsOf(0);
    const parts = [controls.toggle(role, options), labelOf(options, words.phrase(1, chance(0.6) ? 2 : 5), '')];
    return `<span style="${row}gap:${spacing}px">${(isLabelFirst ? parts.reverse() : parts).join('')}</span>`;
  }

  function toggles(role) {
    const isLabelFirst = chance(0.08);
    const items = Array.from({ length: role === 'radio' ? int(2, 4) : int(1, 4) }, () => labelled(role, isLabelFirst));
    if (chance(0.3))
      return `<div style="display:flex;flex-wrap:wrap;gap:${gap}px ${spacing + int(5, 24)}px">${items.join('')}</div>`;
    const under = () => (chance(0.12) ? `<div style="margin-left:${theme.toggle + spacing}px">${help()}</div>` : '');
    return `<div style="display:grid;gap:${Math.min(gap, 12)}px">${items.map((item) => `<div>${item}${under()}</div>`).join('')}</div>`;
  }

  function floating(role, options) {
    const isRaised = options.value || role === 'dropdown' || options.hasFocus;
    const isNotched = theme.field === 'notched';
    const top = !isRaised ? (theme.height + 14 - 1.3 * size) / 2 : isNotched ? -0.55 * size : 3;
    const look = `position:absolute;z-index:1;left:${theme.pad}px;top:${top}px;color:var(--${options.hasFocus ? 'accent' : 'muted'});${isRaised ? 'font-size:.78em;' : ''}${isNotched ? 'background:var(--under);padding:0 3px' : ''}`;
    return `<div style="position:relative;margin-top:6px">${labelOf(options, words.phrase(1, 2), look)}${input(role, { ...options, hint: undefined, [isNotched ? 'tall' : 'top']: 14 })}</div>`;
  }

  function entry(layout, room, column) {
    const role = pick([
      'field',
      'field',
      'field',
      'field',
      'dropdown',
      'dropdown',
      'area',
      'checkbox',
      'checkbox',
      'radio',
      'switch',
      chance(0.5) ? 'slider' : 'field',
    ]);
    const isToggle = ['checkbox', 'radio', 'switch'].includes(role);
    const most = Math.max(70, layout === 'above' ? room : room - column - 20);
    const options = optionsOf(
      Math.round(pick([most, most, most, Math.min(most, int(45, 130)), Math.min(most, int(120, 300))])),
    );
    const text = words.phrase(1, chance(0.8) ? 2 : 4);
    if (kit && role !== 'slider') {
      const each = {
        role,
        label: text,
        value: isToggle ? options.isOn : options.value,
        mark: '',
        disabled: options.isOff ? 'disabled' : '',
      };
      return `<div>${(isToggle ? kit.toggle : kit.input)({ ...each, more: each.disabled }) || ''}</div>`;
    }
    if (layout === 'rows') {
      const control = input(role === 'area' || role === 'radio' ? 'switch' : role, {
        ...options,
        width: Math.min(options.width, room / 2),
      });
      return `<div style="${row}gap:10px;padding-bottom:${gap}px;${column % 3 ? 'border-bottom:1px solid var(--rule)' : ''}">${column % 5 === 0 ? controls.icon() : column % 5 < 3 ? controls.tile() : ''}<div style=flex:1>${labelOf(options, text, '')}${chance(0.3) ? help() : ''}</div>${control}</div>`;
    }
    if (isFloating && ['field', 'dropdown', 'area'].includes(role)) return floating(role, { ...options, width: room });
    const isGroup = isToggle && (role === 'radio' || chance(layout === 'above' ? 0.75 : 0.65));
    const label = isGroup && chance(0.6) ? '' : labelOf(options, text + colon);
    const after =
      !isToggle && options.width < most - 110 && chance(0.4)
        ? pick([
            controls.button(),
            controls.button({ text: '' }),
            `<span>${pick(['px', 'minutes', 'KiB/s'])}</span>`,
            pair(),
          ])
        : '';
    const control = isGroup ? toggles(role) : `<div style="${row}gap:8px">${input(role, options)}${after}</div>`;
    const note = options.isWrong
      ? `<div style="color:#d33;font-size:.86em">${words.phrase(3, 6)}</div>`
      : chance(0.15)
        ? help()
        : '';
    if (layout === 'above')
      return `<div><div style=margin-bottom:${spacing - 2}px>${label}${chance(isToggle ? 0.3 : 0.1) ? help() : ''}</div>${control}${note}</div>`;
    const width = layout === 'inline' ? 'auto' : `${column}px`;
    const top = isToggle ? 0 : Math.max(0, (theme.height - 1.3 * size) / 2);
    return `<div style="display:flex;gap:${spacing}px"><div style="flex:none;width:${width};padding-top:${top}px;text-align:${layout === 'right' ? 'right' : 'left'}">${label}</div><div style=min-width:0>${control}${note}</div></div>`;
  }

  /** A short control with its label before it, to stand in a row with others. */
  function pair() {
    const options = optionsOf(int(50, 150));
    const role = pick(['field', 'field', 'dropdown', 'checkbox']);
    if (role === 'checkbox') return labelled(role, false);
    return `<span style="${row}gap:${spacing}px;margin-left:10px">${labelOf(options, words.phrase(1, 1) + colon, '')}${input(role, options)}</span>`;
  }

  function form(room, count = int(2, 7)) {
    const layout = room < 300 ? 'above' : chance(0.85) ? theme.labels : pick(['above', 'left', 'right', 'rows']);
    const columns = room > 560 && layout !== 'rows' && chance(0.4) ? (room > 800 && chance(0.4) ? 3 : 2) : 1;
    const own = Math.min(room / columns - 16, layout === 'rows' ? 900 : int(300, 800));
    const column = int(Math.min(90, own / 3), Math.min(260, own / 2));
    const entries = Array.from({ length: count * columns }, () => entry(own < 260 ? 'above' : layout, own, column));
    return `<div style="display:grid;align-items:start;grid-template-columns:repeat(${columns},${own}px);gap:${gap}px 16px">${entries.join('')}</div>`;
  }

  const unlabelled = (role, width) => input(role, { ...optionsOf(width), id: undefined, hint: words.phrase(1, 3) });
  return { form, pair, unlabelled, help };
}
