// A screen of the corpus is a PNG, and beside it a JSON file with what its DOM or accessibility tree says:
//   controls  { role, box, roles?, text?, label?, labelBoxes?, checked?, enabled?, selected?, value?, isBehind? }
//   texts     { text, box, enabled?, isBehind? }
//   pictures  { box, name? }
//   choices   { box, selected? }, for rows and items
//   groups    { box, title, titleBox }
//   layers    { kind: 'dialog' | 'menu', box, inner?, dims? }, from back to front
//   vague     { box, roles? }, where there may be controls of these roles, or of any, that the source does not tell of
// `roles` are those that a control may just as well be said to have. What is covered is left out.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { area, centre, contains, encloses, grow, intersection } from '../../src/core/geometry.ts';
import { signIn } from '../../src/scene/controls/signs.ts';
import { PEERS } from '../lib/peers.ts';

export const CORPUS = join(PEERS, 'corpus');

export const emptyTruth = () => ({
  controls: [],
  texts: [],
  pictures: [],
  choices: [],
  groups: [],
  layers: [],
  vague: [],
});

export function saveScreen(app, name, png, truth) {
  mkdirSync(join(CORPUS, app), { recursive: true });
  writeFileSync(join(CORPUS, app, `${name}.png`), png);
  writeFileSync(join(CORPUS, app, `${name}.json`), JSON.stringify(truth));
}

export function screensIn(app) {
  const folder = join(CORPUS, app);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.json'))
    .sort()
    .map((name) => ({
      file: join(folder, name.replace(/json$/, 'png')),
      truth: JSON.parse(readFileSync(join(folder, name), 'utf8')),
    }));
}

/** A tree can list a widget that was never drawn. */
export function asDrawn(truth, frame) {
  const isDrawn = ({ role, box }) => signIn(frame, role === 'menuitem' ? grow(box, -2) : grow(box, 2));
  return { ...truth, controls: truth.controls.filter(isDrawn), texts: truth.texts.filter(isDrawn) };
}

/** Screens with the same signature teach nothing new. */
export const signatureOf = ({ controls, layers }) =>
  JSON.stringify([
    layers.length,
    controls.map(({ role, box, checked, selected, value }) => [role, box.x, box.y, checked, selected, !value]),
  ]);

/** The roles that something at `box` may have although the truth lists no control there. `all` stands for any. */
export function vagueAt({ vague, choices, layers, hasAllTexts }, box, all) {
  // An accessibility tree does not tell what is drawn in a cell.
  const cells = hasAllTexts ? [] : choices.map((cell) => ({ box: cell.box, roles: ['icon', 'checkbox', 'radio'] }));
  const point = centre(box);
  const front = layers.findLast((layer) => contains(layer.box, point));
  const applies = (region) =>
    area(intersection(grow(region.box, 3), box)) > area(box) / 2 &&
    !region.holes?.some((hole) => contains(hole, point)) &&
    (!front || encloses(grow(front.box, 6), region.box));
  return [...new Set([...vague, ...cells].filter(applies).flatMap(({ roles }) => roles ?? all))];
}
