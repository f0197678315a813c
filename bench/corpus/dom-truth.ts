// Runs in a page, and gives the truth of what it shows. It can use nothing from outside this function.
export function truthOfPage() {
  const truth = { controls: [], texts: [], pictures: [], choices: [], groups: [], layers: [], vague: [] };
  const scale = devicePixelRatio;
  const style = (element, pseudo) => getComputedStyle(element, pseudo);
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.getRootNode().host;
  const lineOf = (element) => (element ? [element, ...lineOf(parentOf(element))] : []);
  const closest = (element, selector, levels) =>
    lineOf(element)
      .slice(0, levels)
      .find((each) => each.matches(selector));
  const rectOf = (element) => element.getBoundingClientRect();
  const boxOf = ({ x, y, width, height }) => ({
    x: Math.round(x * scale),
    y: Math.round(y * scale),
    width: Math.round(width * scale),
    height: Math.round(height * scale),
  });
  const holds = (outer, inner, slack = 0) =>
    inner.left >= outer.left - slack &&
    inner.right <= outer.right + slack &&
    inner.top >= outer.top - slack &&
    inner.bottom <= outer.bottom + slack;
  const isOnScreen = (rect) =>
    rect.width > 1 &&
    rect.height > 1 &&
    rect.bottom > 0 &&
    rect.right > 0 &&
    rect.y < innerHeight &&
    rect.x < innerWidth;
  const shows = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const alphaOf = (colour) => Number(/(?:rgba\(.*,|\/) ?([\d.]+)\)/.exec(colour)?.[1] ?? 1);
  const hasBorder = (look) =>
    ['Top', 'Bottom'].some((side) => parseFloat(look[`border${side}Width`]) > 0 && alphaOf(look[`border${side}Color`]));
  const paints = (look) => hasBorder(look) || alphaOf(look.backgroundColor) > 0 || look.boxShadow !== 'none';
  const classesNear = (element, levels) =>
    lineOf(element)
      .slice(0, levels)
      .map((each) => `${each.localName} ${each.getAttribute('class')}`)
      .join(' ');

  const elements = [];
  const textNodes = [];
  (function collect(node) {
    for (const child of [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes]) {
      if (child.nodeType === Node.TEXT_NODE && child.data.trim()) textNodes.push(child);
      if (child.nodeType !== Node.ELEMENT_NODE || style(child).display === 'none') continue;
      elements.push(child);
      if (!child.matches('svg, select, textarea')) collect(child);
    }
  })(document.body);

  // Hit testing passes through what takes no clicks, although that may cover other things.
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('* { pointer-events: auto !important }');
  document.adoptedStyleSheets.push(sheet);
  const modal = document.querySelector('dialog:modal');
  /** "clear", "dimmed" or "hidden", at one point. */
  function sightAt(element, rect, x, y) {
    if (x < 0 || y < 0 || x >= innerWidth || y >= innerHeight) return 'hidden';
    const line = lineOf(element);
    if (modal && !line.includes(modal)) return holds(rectOf(modal), new DOMRect(x, y)) ? 'hidden' : 'dimmed';
    let cover = 0;
    for (const other of element.getRootNode().elementsFromPoint(x, y)) {
      if (element.contains(other) || (line.includes(other) && line.indexOf(other) < 4 && element.getRootNode().host))
        return cover > 0.92 ? 'hidden' : cover > 0.08 ? 'dimmed' : 'clear';
      if (line.includes(other) || !shows(other) || holds(rect, rectOf(other), 14)) continue;
      const opacity = alphaOf(style(other).backgroundColor) * Number(style(other).opacity);
      if (opacity > 0.92 || rectOf(other).height > innerHeight / 2) cover += (1 - cover) * opacity;
    }
    return 'hidden';
  }
  /** Also "cut", if only a part shows. */
  function sightOf(element, rect = rectOf(element)) {
    if (!isOnScreen(rect)) return 'hidden';
    const inset = Math.min(rect.width / 2, rect.height / 2, 8);
    const sights = new Set([
      sightAt(element, rect, rect.left + inset, rect.top + 0.25 * Math.min(rect.height, 30)),
      sightAt(element, rect, rect.right - inset, rect.bottom - 0.25 * Math.min(rect.height, 30)),
      sightAt(element, rect, rect.left + rect.width / 2, rect.top + rect.height / 2),
    ]);
    return sights.size > 1 ? 'cut' : [...sights][0];
  }
  const behind = (sight) => sight === 'dimmed' && { isBehind: true };

  const isIconFont = (node) =>
    /^[\p{Co}\s]+$/u.test(node.data) || /icon|symbols/i.test(style(parentOf(node)).fontFamily.split(',')[0]);
  const lines = textNodes.flatMap((node) => {
    let owner = parentOf(node);
    while (owner && style(owner).display === 'contents') owner = parentOf(owner);
    if (!owner || !shows(owner) || rectOf(owner).width < 2 || alphaOf(style(owner).color) === 0) return [];
    const range = new Range();
    range.setStart(node, node.data.search(/\S/));
    range.setEnd(node, node.data.trimEnd().length);
    const rects = [...range.getClientRects()].filter(isOnScreen);
    const written = node.data.replace(/\s+/g, ' ').trim();
    const text = style(owner).textTransform === 'uppercase' ? written.toUpperCase() : written;
    return rects.map((rect) => ({
      text,
      rect,
      owner,
      line: lineOf(owner),
      isOneLine: rects.length === 1,
      isIcon: isIconFont(node),
      sight: sightOf(owner, rect),
    }));
  });
  const words = lines.filter(({ isIcon, sight }) => !isIcon && sight !== 'hidden');
  const wordsIn = (element) => words.filter(({ line }) => line.includes(element));
  const isDisabled = (element) =>
    !!closest(element, ':disabled, [aria-disabled=true], .disabled, [class*=-disabled]:not([class*=-not-])', 5);
  const isChosen = (element) =>
    lineOf(element)
      .slice(0, 2)
      .some(
        (each) =>
          each.matches('[aria-selected=true], [aria-current]:not([aria-current=false])') ||
          (each.matches('a, li, tr, button, [role]') &&
            /(^|[ _-])(active|selected|current)( |$)/i.test(each.getAttribute('class') ?? '')),
      );

  const LISTS = `.ui.selection.dropdown, .select2-selection, .el-select__wrapper, mdui-select, sl-select, .ant-select-selector,
    input.select-dropdown,
    .MuiInputBase-root:has(.MuiSelect-select), .v-select .v-field, .q-select .q-field__control, .n-base-selection`;
  const FIELDS = '.MuiInputBase-root, .v-field, .q-field__control, .n-input, .ant-input-affix-wrapper';
  function roleOf(element) {
    const matches = (selector) => element.matches(selector);
    if (matches('[type=hidden], [aria-hidden=true]:is(input, textarea)')) return undefined;
    if (matches('select[multiple], select[size]:not([size="1"]), [type=file], [type=color], iframe, canvas, video'))
      return 'vague';
    if (matches('[role=switch]')) return 'switch';
    if (matches('[type=checkbox], [role=checkbox]'))
      return /switch(?!Base)/i.test(classesNear(element, 3)) || closest(element, '.v-switch', 8)
        ? 'switch'
        : 'checkbox';
    if (matches('[type=radio], [role=radio]')) return 'radio';
    if (matches('[type=range], [role=slider]')) return 'slider';
    if (matches(`select, ${LISTS}, [role=combobox]:not(input:read-write), [aria-haspopup=listbox]:not(input)`))
      return 'dropdown';
    if (matches('[role=tab], :is(.nav-tabs, .tabs, .tabular.menu) a')) return 'tab';
    if (matches('[role^=menuitem], [role=option], .dropdown-item, .dropdown .menu > .item, .dropdown-menu a'))
      return 'menuitem';
    if (matches('button, [role=button], input:is([type=submit], [type=button], [type=reset])')) return 'button';
    if (matches('input, textarea, [role=textbox], [contenteditable=true], .CodeMirror, .cm-editor')) return 'field';
    if (matches('a') && /btn|button/i.test(element.getAttribute('class'))) return 'button';
    if (matches('a[href]') && !wordsIn(element).length && rectOf(element).width <= 56) return 'button';
    return undefined;
  }

  /** The element that draws a field's box, or holds a toggle whose input is hidden. */
  function visibleOf(element, role) {
    const own = rectOf(element);
    if (['checkbox', 'radio', 'switch', 'slider'].includes(role)) {
      const isLarge = (each) => rectOf(each).width >= (role === 'slider' ? 60 : 12) && rectOf(each).height >= 3;
      const isPlaced = (each) => isLarge(each) && rectOf(each).right > 0 && (each !== element || own.height >= 10);
      const track = closest(element, '.MuiSwitch-root, .v-selection-control__wrapper', 4);
      return track ?? lineOf(element).slice(0, 6).find(isPlaced);
    }
    if (element.matches(LISTS) || closest(element, FIELDS, 6)) return closest(element, FIELDS, 6) ?? element;
    if (!['field', 'dropdown'].includes(role) || hasBorder(style(element))) return element;
    if (element.matches('[role]:not(input)') && (paints(style(element)) || element.querySelector('svg')))
      return element;
    const isFrame = (each) =>
      [style(each), style(each, '::before')].some(
        (look, at) => (at === 0 || look.content !== 'none') && paints(look),
      ) ||
      [...each.children].some(
        (child) => child !== element && hasBorder(style(child)) && rectOf(child).height >= rectOf(each).height - 4,
      );
    const near = lineOf(element).slice(1, 6);
    const fits = ({ width, height }) =>
      height <= own.height + 42 && (!paints(style(element)) || width < own.width + 90);
    return near.find((each) => fits(rectOf(each)) && isFrame(each)) ?? element;
  }

  function labelOf(element, visible, isToggle) {
    const root = element.getRootNode();
    const named = (element.getAttribute('aria-labelledby') ?? '').split(' ').map((id) => root.getElementById(id));
    const isOnly = (each) => each.querySelectorAll('input:not([type=hidden]), select, textarea').length <= 1;
    const item = closest(visible, '.ant-form-item, .n-form-item', 9);
    const wrapped = [...lineOf(visible).slice(0, 4), item].filter((each) => each && isOnly(each));
    const sources = [
      ...(element.labels ?? []),
      ...named,
      ...wrapped.map((each) => each.querySelector('label, .q-field__label')),
    ];
    for (const source of [...sources, isToggle && element, root.host?.shadowRoot.querySelector('label')]) {
      const own = source && (isToggle || source !== element) ? wordsIn(source) : [];
      const parts = own.filter(({ line, sight }) => sight !== 'cut' && (isToggle || !line.includes(element)));
      const [first] = parts.filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
      if (!first) continue;
      const same = parts.filter(({ rect, owner }) => owner === first.owner || Math.abs(rect.y - first.rect.y) < 4);
      const label = [...new Set(same.map(({ text }) => text))].join(' ');
      return { label, labelBoxes: same.map(({ rect }) => boxOf(rect)) };
    }
    return {};
  }

  const taken = new Map();
  for (const element of elements) {
    let role = roleOf(element);
    const isToggle = ['checkbox', 'radio', 'switch'].includes(role);
    if (!role || !(isToggle || role === 'slider' ? parentOf(element).checkVisibility() : shows(element))) continue;
    const visible = role === 'vague' ? element : visibleOf(element, role);
    if (!visible || (visible !== element && !shows(visible))) continue;
    const rect = rectOf(visible);
    const sight = sightOf(visible);
    const outer = lineOf(element).find((each) => taken.has(each));
    if (sight === 'hidden' || rect.width < 8 || rect.height < 3 || !shows(parentOf(visible) ?? visible)) continue;
    if (outer) {
      if (role === 'button' || isToggle) truth.vague.push({ box: boxOf(rect), roles: ['icon', role] });
      continue;
    }
    const inside = wordsIn(element);
    const isCard = ['button', 'tab', 'menuitem'].includes(role) && (rect.height > 72 || inside.length > 3);
    // Toggles that are drawn as joined buttons have no indicator.
    const isJoined = isToggle && visible.querySelectorAll('input').length > 1;
    if (role === 'vague' || isJoined || sight === 'cut' || isCard || rect.height > 0.6 * innerHeight) {
      truth.vague.push({ box: boxOf(rect) });
      continue;
    }
    if (role === 'button' && inside.length === 0 && !element.matches('input')) role = 'icon';
    if (role === 'checkbox' && visible === element && !inside.length && rect.width > 1.4 * rect.height) role = 'switch';
    const control = { role, box: boxOf(rect), enabled: !isDisabled(element), ...behind(sight) };
    if (isToggle) {
      const stated = element.getAttribute('aria-checked');
      if (element.indeterminate || stated === 'mixed') control.isMixed = true;
      else control.checked = element.checked ?? stated === 'true';
      if (role === 'checkbox' && /toggle/.test(classesNear(element, 3))) control.roles = ['switch'];
    }
    if (role === 'tab' && !(control.selected = isChosen(element)))
      if (!elements.some((each) => roleOf(each) === 'tab' && isChosen(each))) delete control.selected;
    if (['button', 'tab', 'menuitem'].includes(role)) control.text = inside[0]?.text ?? element.value;
    else if (role !== 'icon') Object.assign(control, labelOf(element, visible, isToggle));
    if (role === 'field' && element.value !== undefined && element.type !== 'password') control.value = element.value;
    if (role === 'field' && element.matches('[role=combobox], [list], [aria-autocomplete]'))
      control.roles = ['dropdown'];
    if (role === 'button' && element.matches('[aria-haspopup], [aria-expanded], .dropdown-toggle'))
      control.roles = ['dropdown', 'menuitem'];
    if (role === 'button' && !/[\p{L}\p{N}]/u.test(control.text)) control.roles = ['icon'];
    if (role === 'icon') Object.assign(control, { roles: ['button'], tooltip: element.title || element.ariaLabel });
    taken.set(element, control);
    if (!isToggle && role !== 'slider') taken.set(visible, control);
    truth.controls.push(control);
  }

  for (const { text, rect, line, owner, isOneLine, sight } of words) {
    const block = line.find((each) => each.matches('a') || style(each).display !== 'inline');
    const isWhole =
      isOneLine && sight !== 'cut' && wordsIn(block).length === 1 && rect.width <= rectOf(block).width + 1;
    const isKept = style(owner).textTransform !== 'capitalize';
    truth.texts.push({ ...(isWhole && isKept ? { text } : { part: text }), box: boxOf(rect), ...behind(sight) });
  }

  const nameOf = (element) =>
    element.dataset.icon ??
    element.dataset.testid ??
    element.querySelector('use')?.getAttribute('href') ??
    element.getAttribute('class');
  const isPicture = (element) =>
    element.matches('svg, img') ||
    (!element.firstElementChild &&
      !element.textContent.trim() &&
      !element.matches('input, select') &&
      [style(element), style(element, '::before')].some(
        (look) => /\p{Co}/u.test(look.content) || /url/.test(look.maskImage + look.backgroundImage),
      ));
  for (const { rect, text, sight } of lines.filter(({ isIcon }) => isIcon))
    if (sight !== 'hidden') truth.pictures.push({ box: boxOf(rect), name: text, ...behind(sight) });
  for (const element of elements) {
    const rect = rectOf(element);
    if (!isOnScreen(rect) || !shows(element)) continue;
    const box = boxOf(rect);
    const isFree = !lineOf(element).some((each) => taken.has(each));
    const isPointer = (each) => each && style(each).cursor === 'pointer';
    const isClickable = isFree && !element.matches('label') && isPointer(element) && !isPointer(parentOf(element));
    const isGroup = element.matches('fieldset:not([aria-hidden]), [role=group][aria-labelledby]');
    const isItem = rect.height < 70 && element.matches('a, li, tr, button, [role]') && isChosen(element);
    if (!isPicture(element) && !isClickable && !isGroup && !isItem) continue;
    const sight = sightOf(element);
    if (sight === 'hidden') continue;
    if (isPicture(element) && Math.max(rect.width, rect.height) > 64) truth.vague.push({ box });
    else if (isPicture(element)) truth.pictures.push({ box, name: nameOf(element), ...behind(sight) });
    if (isItem) truth.choices.push({ box, selected: true, text: wordsIn(element)[0]?.text, ...behind(sight) });
    if (isClickable && !element.matches('a[href]'))
      truth.vague.push({ box, ...(rect.height > 70 && { roles: ['icon'] }) });
    else if (isClickable && (paints(style(element)) || closest(element, 'nav, li, aside, header, .menu', 5)))
      truth.vague.push({ box, roles: ['tab', 'menuitem', 'button', 'icon', 'dropdown'] });
    const heading =
      isGroup && (element.querySelector('legend') ?? document.getElementById(element.getAttribute('aria-labelledby')));
    const [title] = heading ? wordsIn(heading) : [];
    if (title && sight !== 'cut') truth.groups.push({ box, title: title.text, titleBox: boxOf(title.rect) });
  }

  const isPanel = (element) =>
    shows(element) &&
    alphaOf(style(element).backgroundColor) > 0.85 &&
    rectOf(element).height > 24 &&
    rectOf(element).width < 0.97 * innerWidth;
  const floats = (element) =>
    lineOf(element)
      .slice(0, 4)
      .some((each) => /absolute|fixed/.test(style(each).position));
  const KINDS = {
    dialog: '[role=dialog], [role=alertdialog], dialog[open], [aria-modal=true], .modal, .ui-dialog',
    menu: '[role=menu], [role=listbox], .dropdown-menu, .dropdown > .menu',
  };
  for (const [kind, selector] of Object.entries(KINDS))
    for (const element of elements.filter((each) => each.matches(selector) && shows(each) && floats(each))) {
      const others = kind === 'dialog' ? [...element.querySelectorAll('*')] : lineOf(element).slice(1, 4);
      const panel = [element, ...others].find(isPanel);
      const box = panel && isOnScreen(rectOf(panel)) && boxOf(rectOf(panel));
      const dims = kind === 'dialog' && truth.texts.some(({ isBehind }) => isBehind);
      if (box && !truth.layers.some((each) => each.box.x === box.x)) truth.layers.push({ kind, box, dims });
    }
  document.adoptedStyleSheets.pop();
  return { ...truth, scale, hasAllTexts: true };
}
