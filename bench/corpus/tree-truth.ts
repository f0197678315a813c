// Turns what tree.py prints into the truth of a screen.
import { area, centre, contains, encloses, grow, intersection, overlaps, union } from '../../src/core/geometry.ts';
import { emptyTruth } from './truth.ts';

const ROLES = {
  'push button': 'button',
  button: 'button',
  'toggle button': 'button',
  'push button menu': 'button',
  'check box': 'checkbox',
  'radio button': 'radio',
  'combo box': 'dropdown',
  'spin button': 'field',
  text: 'field',
  entry: 'field',
  'password text': 'field',
  slider: 'slider',
  'page tab': 'tab',
  menu: 'menuitem',
  'menu item': 'menuitem',
  'check menu item': 'menuitem',
  'radio menu item': 'menuitem',
};
const TABLES = ['table', 'tree table', 'tree', 'list'];
const ITEMS = ['table cell', 'list item', 'tree item', 'table row'];
const CLIPPING = ['scroll pane', 'viewport', ...TABLES];
const PLAIN = ['label', 'separator', 'progress bar', 'level bar', 'status bar', 'icon', 'image', 'static', 'link'];
const HEADINGS = ['table column header', 'column header', 'table row header', 'row header'];
const GTK4_PADDING = { button: [13, 5], icon: [5, 5], tab: [12, 4], field: [9, 1], slider: [6, 6] };
const MIN_PX = 6;
const ICON_BUTTON = { aspect: 1.55, maxHeight: 44 }; // At 1x. A tree has a name for a button that shows only an icon.
const MOST_FIELD_SHARE = 0.45; // Of the screen. A larger text is a document, which may be taken for a field or not.

const has = (node, state) => node.states.includes(state);
const descendantsOf = (node) => node.children.flatMap((child) => [child, ...descendantsOf(child)]);
const isItem = (node) => ROLES[node.role] === 'menuitem';
const likeness = (a, b) => area(intersection(a, b)) / Math.max(area(a), area(b));
const cleaned = (name) =>
  name
    .replace(/<[^>]*>/g, '')
    .replace(/\s+/g, ' ')
    .trim();

export function truthOfTree({ windows: all, tops }, screen, { scale, toolkit }) {
  const truth = { ...emptyTruth(), scale };
  const windows = all.filter(({ box }) => overlaps(box, screen) && Math.min(box.width, box.height) > 2 * MIN_PX);
  const roots = tops.flatMap((top) => placed(top, windows, scale, toolkit) ?? []);
  const nodes = roots.flatMap(({ top }) => [top, ...descendantsOf(top)]);
  const popups = nodes.filter((node) => isOpenMenu(node)).map((node) => ({ node, box: boxOfMenu(node) }));
  const covers = windows.map(({ box, isPopup }) => ({ box, isPopup }));
  // Swing draws its menus inside the window.
  for (const { box } of popups)
    if (!covers.some((each) => each.isPopup && likeness(each.box, box) > 0.5)) covers.push({ box, isPopup: true });
  for (const [depth, { box, isPopup }] of covers.entries()) {
    const inner = windows[depth]?.client;
    if (isPopup) truth.layers.push({ kind: 'menu', box });
    else if (covers.slice(0, depth).some((other) => overlaps(other.box, box)))
      truth.layers.push({ kind: 'dialog', box, inner });
    // The window manager's buttons are in no tree, and neither is a list that some toolkits drop down.
    if (inner && inner.y > box.y) truth.vague.push({ box: { ...box, height: inner.y - box.y }, roles: ['icon'] });
    const isKnown = isPopup
      ? popups.some((popup) => likeness(popup.box, box) > 0.5)
      : roots.some((root) => root.depth === depth && root.top.children.length > 0);
    if (!isKnown) truth.vague.push({ box });
  }
  const front = windows.findLastIndex(({ isPopup }) => !isPopup);
  const context = { truth, nodes, covers, popups, screen, scale, toolkit, front };
  for (const { top, depth } of roots) visit(context, top, { depth, clip: screen, parents: [] });
  return truth;
}

/** A top-level widget with its boxes in screen pixels, and the number of its window. */
function placed(top, windows, scale, toolkit) {
  // Swing gives no box for a window.
  if (top.box.width < 0 && top.children[0]) top.box = { ...top.children[0].box };
  if (toolkit === 'gtk4') asInGtk3(top);
  if (toolkit === 'swing')
    for (const menu of descendantsOf(top).filter(({ role }) => role === 'menu')) placeItems(menu);
  for (const { box } of [top, ...descendantsOf(top)]) for (const key of Object.keys(box)) box[key] *= scale;
  const fit = ({ box, client }) =>
    toolkit === 'gtk4'
      ? likeness({ ...top.box, x: client.x, y: client.y }, client)
      : Math.max(likeness(top.box, box), likeness(top.box, client));
  const best = Math.max(...windows.map(fit));
  const depth = windows.findLastIndex((each) => fit(each) === best);
  if (!(best > 0.8)) return undefined;
  if (toolkit === 'gtk4') {
    const { client } = windows[depth];
    const margin = Math.round((client.width - top.box.width) / 2);
    const [left, above] = [client.x + margin - top.box.x, client.y + margin - top.box.y];
    for (const { box } of [top, ...descendantsOf(top)]) Object.assign(box, { x: box.x + left, y: box.y + above });
  }
  return { top, depth };
}

/** Swing places a menu's items as if the menu opened on top of its title. */
function placeItems({ box, children }) {
  const shift = Math.abs(children[0]?.box.y - box.y) < box.height / 2 ? box.height : 0;
  for (const child of children) {
    child.box.y += shift;
    if (['check box', 'radio button'].includes(child.role)) child.role = 'menu item';
  }
}

/** GTK 4 leaves out a widget's padding, names it by its class, and misplaces what is in a popover. */
function asInGtk3(node) {
  node.children = node.children.filter(({ role, name }) => role !== 'menu' && !/Popover/.test(name));
  const label = descendantsOf(node).find(({ role }) => role === 'label');
  if (node.name === 'GtkSwitch') Object.assign(node, { role: 'toggle button', name: 'Switch' });
  else if (/^(Gtk|Adw)[A-Z]/.test(node.name)) node.name = ROLES[node.role] ? (label?.name ?? '') : '';
  const role = node.name === 'Switch' ? 'switch' : ROLES[node.role];
  const [across, down] = GTK4_PADDING[role === 'button' && !label ? 'icon' : role] ?? [0, 0];
  if (node.box.width > 0) node.box = grow(node.box, across, down);
  // A stack's pages have no box, and those that were shown earlier keep the boxes of their widgets.
  const pages = node.children.filter(
    ({ box, children }) => box.width === 0 && children.some((each) => each.box.width > 0),
  );
  if (pages.length > 1) Object.assign(node, { role: 'unknown', children: [] });
  else if (pages[0]) pages[0].box = { ...node.box };
  node.children = node.children.filter(({ box }) => box.width > 0);
  for (const child of node.children) asInGtk3(child);
}

const itemsOf = (menu) => menu.children.filter((child) => isItem(child) && area(child.box) > 0 && child.box.x >= 0);
const isOpenMenu = (node) => ['menu', 'popup menu'].includes(node.role) && itemsOf(node).length > 0;
const boxOfMenu = (menu) =>
  itemsOf(menu)
    .map(({ box }) => box)
    .reduce(union);

function visit(context, node, place) {
  const { truth, covers, popups, scale } = context;
  const { box } = node;
  const visible = intersection(box, place.clip);
  const above = covers.slice(place.depth + 1).filter((cover) => overlaps(cover.box, visible));
  const isHidden =
    Math.min(visible.width, visible.height) < 2 || above.some((cover) => encloses(grow(cover.box, 1), visible));
  const isCut = above.length > 0 || !encloses(grow(place.clip, 2 * scale), box);
  const shared = { enabled: has(node, 'sensitive'), ...(place.depth < context.front && { isBehind: true }) };
  const vague = (roles) => isHidden || truth.vague.push({ box: visible, roles, holes: above.map((each) => each.box) });
  const role = roleOf(node, place.parents, scale);
  let goesOn = true;
  if (role) {
    if (isCut || area(box) > MOST_FIELD_SHARE * area(context.screen)) vague();
    else if (!isHidden) addControl(context, node, role, shared, place.parents);
    goesOn = ['tab', 'menuitem', 'dropdown'].includes(role);
  } else if (node.role === 'scroll bar' || HEADINGS.includes(node.role)) {
    vague(['icon']);
    goesOn = false;
  } else if (['desktop frame', 'desktop pane'].includes(node.role)) {
    vague();
    goesOn = false;
  } else if (
    TABLES.includes(node.role) &&
    (context.toolkit === 'qt' || node.children.every((child) => child.role !== 'panel'))
  ) {
    vague(['icon', 'checkbox', 'radio']);
    if (!isHidden) truth.choices.push({ box: visible });
  } else if (ITEMS.includes(node.role) || has(node, 'selectable')) {
    if (!isHidden && !isCut) truth.choices.push({ box, selected: has(node, 'selected'), text: node.name, ...shared });
  } else if (node.role === 'label' && node.name) {
    if (!isHidden && !isCut) truth.texts.push({ text: cleaned(node.name), box, ...shared });
  } else if (node.role === 'check box') {
    if (!isHidden) truth.vague.push({ box: { ...visible, height: 26 * scale }, roles: ['checkbox'] });
  } else if (node.children.length === 0 && !PLAIN.includes(node.role) && node.role !== 'filler') vague();
  else if (!isHidden && !isCut) addGroup(context, node);
  const popup = popups.find((each) => each.node === node);
  const depth = popup ? covers.findLastIndex((each) => each.isPopup && contains(each.box, centre(popup.box))) : -1;
  // Qt has no role for a scroll area.
  const clips = CLIPPING.includes(node.role) || (context.toolkit === 'qt' && ['filler', 'panel'].includes(node.role));
  const inner = {
    depth: depth < 0 ? place.depth : depth,
    clip: popup ? context.screen : clips ? visible : place.clip,
    parents: [...place.parents, node],
  };
  const isPart = (child) => role === 'dropdown' && !isOpenMenu(child);
  for (const child of goesOn ? node.children : []) if (!isPart(child)) visit(context, child, inner);
}

function roleOf(node, parents, scale) {
  const { width, height } = node.box;
  const role = ROLES[node.role];
  if (Math.min(width, height) < MIN_PX * scale || (node.role === 'menu' && parents.at(-1)?.role === 'combo box'))
    return undefined;
  if (role === 'menuitem' && !node.name) return undefined;
  // Qt calls a group box whose title has a checkbox by that name.
  if (role === 'checkbox' && height > ICON_BUTTON.maxHeight * scale) return undefined;
  const isSquarish = width < (height <= ICON_BUTTON.maxHeight * scale ? ICON_BUTTON.aspect : 0.8) * height;
  const isInToolbar = parents.some((parent) => parent.role === 'tool bar');
  // Qt calls a button that stays down a checkbox, and GTK calls a switch a toggle button.
  if (role === 'checkbox' && node.children.some((child) => child.role === 'image') && !isSquarish) return 'switch';
  if (node.role === 'toggle button' && node.name === 'Switch') return 'switch';
  const isButton = role === 'button' || (['checkbox', 'radio'].includes(role) && isInToolbar && isSquarish);
  return isButton ? (isSquarish ? 'icon' : 'button') : role;
}

function addControl({ truth, nodes, toolkit, scale }, node, role, shared, parents) {
  const { box } = node;
  const isToggle = ['checkbox', 'radio', 'switch'].includes(role);
  const label = nodes.find(
    (other) => other.role === 'label' && other.name && (other.id === node.labelledBy || other.labelFor === node.id),
  );
  const control = { role, box, ...shared };
  const hasOwnText = node.name && box.width > box.height + 3 * node.name.length * scale;
  if (isToggle) {
    // GTK draws the radio buttons that switch pages as buttons.
    if (role !== 'switch' && box.height > 31 * scale) return void truth.vague.push({ box });
    if (!has(node, 'indeterminate')) control.checked = has(node, 'checked');
    if (role !== 'switch' && hasOwnText) Object.assign(control, { label: cleaned(node.name), labelBoxes: [box] });
    // Without a text or an indicator of its usual size, it is drawn as a button.
    else if (role !== 'switch' && Math.min(box.width, box.height) > (toolkit === 'qt' ? 19 : 26) * scale)
      return void truth.vague.push({ box });
  }
  if (label && !['button', 'icon', 'tab', 'menuitem'].includes(role)) {
    control.label ??= cleaned(label.name);
    control.labelBoxes = [...(control.labelBoxes ?? []), label.box];
  }
  if (['button', 'tab', 'menuitem'].includes(role) && hasOwnText) control.text = cleaned(node.name);
  if (role === 'checkbox' && toolkit === 'gtk4') control.roles = ['radio'];
  if (role === 'icon') Object.assign(control, { roles: ['button'], tooltip: node.name });
  if (role === 'button') control.roles = node.role === 'toggle button' ? ['icon', 'dropdown', 'tab'] : ['icon'];
  if (role === 'button' && parents.some((parent) => parent.role === 'tool bar')) control.roles = ['icon', 'dropdown'];
  if (role === 'field' && !has(node, 'editable') && shared.enabled && node.role !== 'spin button')
    return void truth.vague.push({ box: grow(box, 3 * scale), roles: ['field'] });
  if (role === 'field' && node.value !== null) control.value = node.value;
  if (role === 'tab') {
    const tabs = parents.at(-1).children.filter((each) => each.role === 'page tab');
    const chosen = tabs.filter((each) => has(each, toolkit === 'qt' ? 'focused' : 'selected'));
    if (chosen.length === 1) control.selected = chosen[0] === node;
  }
  if (!truth.controls.some((other) => other.role === role && likeness(other.box, box) > 0.9))
    truth.controls.push(control);
}

function addGroup({ truth, nodes }, node) {
  if (!['panel', 'grouping'].includes(node.role) || !node.name) return;
  const title = nodes.find((other) => other.id === node.labelledBy);
  truth.groups.push({ box: node.box, title: cleaned(node.name), titleBox: title?.box });
}
