// What the networks should say of each proposal, by the truth of its screen.
import { vagueAt } from '../../bench/corpus/truth.ts';
import { area, centre, contains, encloses, grow, intersection, overlaps, union } from '../../src/core/geometry.ts';
import { CLASSES, FLAGS } from '../../src/scene/detect/classes.ts';
import { LABEL_SLOTS, SLOTS } from '../../src/scene/detect/graph.ts';

const TOGGLES = ['checkbox', 'radio', 'switch'];
const LABELLED = ['field', 'dropdown', 'slider', ...TOGGLES];
const UNKNOWN = -1;
// Of the area that two boxes cover together. Between these, either answer is right.
const SHARED = { some: 0.33, most: 0.7 };

const shared = (a, b) => area(intersection(a, b)) / (area(a) + area(b) - area(intersection(a, b)));
const isIn = (box, outer) => area(intersection(box, outer)) > 0.7 * area(box);
const largest = (nodes) => nodes.toSorted((a, b) => area(b.box) - area(a.box))[0];
const smallest = (things) => things.toSorted((a, b) => area(a.box) - area(b.box))[0];

/** `classes` has a bit for each class that would be right. A flag or a link is 1, 0, or -1 where it is not known. */
export function answersFor(proposals, neighbours, truth, unit) {
  const nodes = proposals.map(({ box, sources }) => ({
    box,
    isText: sources.includes('text'),
    isMark: sources.includes('mark'),
    isBox: sources.some((source) => source !== 'text' && source !== 'mark'),
    allowed: ['nothing', ...vagueAt(truth, box, CLASSES)],
  }));
  for (const node of nodes)
    if (!truth.isComplete && node.isBox && node.box.height > 2.5 * unit && node.box.width > 8 * unit)
      node.allowed.push('group');
  for (const group of truth.groups) claimBoxes(nodes, { ...group, role: 'group' }, [group.box], 0.6, 0.85);
  for (const layer of truth.layers)
    claimBoxes(nodes, { role: layer.kind }, [layer.box, layer.inner ?? layer.box], 0.6, 0.85);
  const missed = truth.controls.filter((control) => !claim(nodes, control, truth, unit));
  const links = nodes.flatMap((node, index) =>
    [...neighbours.subarray(index * SLOTS, index * SLOTS + LABEL_SLOTS)].map((other) =>
      other === index ? UNKNOWN : linkOf(node, nodes[other], truth),
    ),
  );
  return {
    classes: nodes.map(({ allowed }) => allowed.reduce((bits, name) => bits | (1 << CLASSES.indexOf(name)), 0)),
    flags: nodes
      .map((node) => flagsOf(node, nodes, truth, unit))
      .flatMap((flags) => FLAGS.map((flag) => Number(flags[flag] ?? UNKNOWN))),
    links,
    missed,
  };
}

function assign(node, thing, isSure = true) {
  const roles = [thing.role, ...(thing.roles ?? [])];
  if (isSure) Object.assign(node, { thing, allowed: roles });
  else if (!node.thing) node.allowed.push(...roles);
}

function claimBoxes(nodes, thing, boxes, some = SHARED.some, most = SHARED.most) {
  const fitOf = (node) => Math.max(...boxes.map((box) => shared(node.box, box)));
  const near = nodes.filter((node) => (node.isBox || node.isMark) && fitOf(node) >= some);
  const best = Math.max(...near.map(fitOf));
  for (const node of near) assign(node, thing, fitOf(node) >= Math.min(most, best));
  return near.length > 0;
}

/** False if no proposal stands for the control. */
function claim(nodes, control, truth, unit) {
  const { role, box } = control;
  if (TOGGLES.includes(role)) return claimToggle(nodes, control, truth, unit);
  const inside = nodes.filter((node) => isIn(node.box, grow(box, 2)));
  if (role === 'button' && control.roles?.includes('icon') && !inside.some((node) => node.isText && !node.isMark))
    return claim(nodes, { ...control, role: 'icon', roles: ['button'] }, truth, unit);
  const hasBox = claimBoxes(
    nodes.filter((node) => node.isBox || role === 'icon'),
    control,
    [box],
  );
  // GTK gives the box of a tab's label, and a focus ring is outside its control.
  for (const node of nodes.filter((each) => encloses(each.box, box) && encloses(grow(box, 1.5 * unit), each.box)))
    assign(node, control, role === 'tab' && node.isBox);
  if (role === 'slider') {
    const tracks = nodes.filter((node) => overlaps(node.box, box) && shared(union(node.box, box), box) > 0.2);
    for (const node of tracks) assign(node, control, false);
    return hasBox;
  }
  // Two captions that stand close together are found as one line.
  for (const node of nodes.filter(
    (each) => each.isText && role !== 'icon' && !inside.includes(each) && contains(each.box, centre(box)),
  ))
    assign(node, control, false);
  const rest = inside.filter((node) => !node.thing);
  if (role === 'icon') {
    const sign = largest(rest.filter((node) => node.isMark || node.isText));
    for (const node of rest) assign(node, control, node === sign);
    return hasBox || !!sign;
  }
  const isWord = (node) =>
    node.isText &&
    (!node.isMark || !(truth.pictures.some((each) => isIn(node.box, grow(each.box, 2))) || !truth.hasAllTexts));
  for (const node of rest) {
    if (isWord(node) || node.isText) assign(node, control, isWord(node));
    if (node.isMark && !node.thing && role !== 'button') node.allowed.push('icon');
    if (node.isMark && !node.thing && role === 'menuitem') node.allowed.push('checkbox', 'radio');
  }
  return hasBox || rest.some((node) => node.isText);
}

/** A toggle's box may hold its label too. Its indicator is the largest shape there that is no text. */
function claimToggle(nodes, control, truth, unit) {
  const { role, box } = control;
  const hasLabel = !truth.hasAllTexts && role !== 'switch' && box.width > 1.5 * box.height;
  const near = nodes.filter(({ box: own, isMark, isBox }) => {
    const aspect = own.width / own.height;
    const isShaped = role === 'switch' ? aspect > 1.15 && aspect < 3.5 : aspect > 0.7 && aspect < 1.4;
    const isPlaced = contains(grow(box, 2), centre(own)) && (!hasLabel || own.x - box.x < 1.2 * unit);
    const isText = truth.hasAllTexts && truth.texts.some((text) => isIn(own, text.box));
    const isSized =
      own.height >= 0.5 * unit && own.height <= Math.min(3.6 * unit, Math.max(box.height + unit, 2 * unit));
    return (isMark || isBox) && isShaped && isPlaced && isSized && !isText;
  });
  // Qt and GTK also give these roles to buttons that stay down.
  const framed = hasLabel && nodes.some((node) => node.isBox && shared(node.box, box) > 0.6);
  for (const node of hasLabel ? nodes.filter((each) => isIn(each.box, grow(box, 3))) : [])
    if (framed || near.length === 0) node.allowed.push('button', 'tab', 'icon');
    else if (node.isText) node.labelOf = control;
  const best = largest(near);
  for (const node of near) if (overlaps(node.box, best.box)) assign(node, control, shared(node.box, best.box) > 0.55);
  if (best && framed) best.allowed.push('nothing');
  return !!best;
}

function linkOf({ thing }, text, truth) {
  const boxes = thing?.role === 'group' ? thing.titleBox && [thing.titleBox] : thing?.labelBoxes;
  if (!boxes) return thing && truth.isComplete && LABELLED.includes(thing.role) ? 0 : UNKNOWN;
  const isLabel = (box) => area(intersection(text.box, grow(box, 2))) > Math.min(area(box), area(text.box)) / 2;
  return Number(text.thing !== thing || !text.isMark ? boxes.some(isLabel) : false);
}

function flagsOf(node, nodes, truth, unit) {
  const { box, thing, isText, isMark } = node;
  const isVague = node.allowed.length > 2 && !thing;
  const at = (things) => smallest(things.filter((each) => isIn(box, grow(each.box, 2))));
  const isInLayer = truth.layers.some((layer) => contains(layer.box, centre(box)));
  const hasDimming = truth.layers.some(({ dims }) => dims);
  const isUnexplained = truth.hasAllTexts && !hasDimming && truth.texts.some(({ isBehind }) => isBehind);
  const dimmed = isUnexplained || !isText ? undefined : hasDimming && !isInLayer;
  const flags = { dimmed };
  if (TOGGLES.includes(thing?.role))
    Object.assign(flags, { checked: thing.checked, mixed: thing.checked === undefined });
  const isLabel = truth.controls.some(
    (each) => !each.enabled && each.labelBoxes?.some((label) => overlaps(label, box)),
  );
  const plain = isText && !isVague && !isLabel && !at(truth.controls) ? (at(truth.texts)?.enabled ?? true) : undefined;
  if (!dimmed && !isUnexplained) flags.enabled = (thing ?? node.labelOf)?.enabled ?? (isMark ? undefined : plain);
  const choice = at(
    truth.choices.filter((each) => !isInLayer || truth.layers.some((layer) => isIn(each.box, layer.box))),
  );
  if (thing?.role === 'tab') flags.selected = thing.selected;
  else if (isText && choice) flags.selected = choice.selected;
  else if (isText && !isVague && (truth.isComplete || !['menuitem', 'button', 'icon'].includes(thing?.role)))
    flags.selected = false;
  if (!isMark && !isText) return flags;
  // In a tree, a control's own text has no box. An icon stands before it, if there is one.
  const owner = truth.hasAllTexts ? undefined : at([...truth.controls, ...truth.choices]);
  const isWord = (line) =>
    line.isText &&
    isIn(box, grow(line.box, 1)) &&
    line.box.width > 2 * line.box.height &&
    (line === node || box.x - line.box.x > 2 * unit);
  const isOnText =
    truth.texts.some((text) => area(intersection(text.box, box)) > area(box) / 2) ||
    (!!(owner?.text || owner?.value || (owner?.label && TOGGLES.includes(owner.role))) && nodes.some(isWord));
  const picture = at(truth.pictures);
  if (TOGGLES.includes(thing?.role) || (isOnText && !picture) || box.width > 3 * Math.max(box.height, unit))
    flags.picture = false;
  else if (picture || (thing?.role === 'icon' && !node.isBox))
    flags.picture = !TOGGLES.includes(at(truth.controls)?.role);
  else if (truth.isComplete && !isVague && at(truth.controls)?.role !== 'dropdown') flags.picture = false;
  return flags;
}
