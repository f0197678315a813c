// The scene on screens of real apps: targets, the controls that it reports, their states, and what is in front.
import { basename } from 'node:path';
import { area, centre, contains, formatRegion, grow, intersection, sameRow } from '../src/core/geometry.ts';
import { INPUTS, TOGGLES } from '../src/scene/controls/control.ts';
import { loadImage } from '../src/image/image-file.ts';
import { controlsOn } from '../src/scene/targets/inventory.ts';
import { locate } from '../src/scene/targets/locate.ts';
import { FINAL, TUNING } from './corpus/splits.ts';
import { asDrawn, screensIn, vagueAt } from './corpus/truth.ts';
import { readersFor } from './lib/readers.ts';
import { Tally, viewOf } from './lib/tally.ts';

const SCREENS_PER_APP = 16;
const SLACK_PX = 4; // At 1x.
const KINDS = {
  'Fields and lists': ['field', 'dropdown'],
  'Checkboxes, radio buttons and switches': ['checkbox', 'radio', 'switch'],
  Buttons: ['button'],
  Icons: ['icon'],
  'Tabs, menu items and sliders': ['tab', 'menuitem', 'slider'],
};

const bare = (text) => text.replace(/[\s:*…]+$|\.\.\.$/g, '').replace(/^\*\s*/, '');
const isWritable = (text) =>
  /^[\p{Script=Latin}\d][\p{Script=Latin}\d ,./'-]{1,45}$/u.test(text) && /\p{L}{2}/u.test(text);

export async function run({ folders, sample = SCREENS_PER_APP }) {
  const apps = folders[0] === 'final' ? FINAL : folders.length > 0 ? folders : TUNING;
  const [overall, byKind, byApp] = [new Tally(), new Tally(), new Tally()];
  for await (const [, reader] of readersFor('built-in')) {
    for (const app of apps) {
      const all = screensIn(app);
      if (all.length === 0) throw new Error(`There are no screens of ${app}. Run: npm run corpus`);
      const drawn = all.filter(
        (_, at) => Math.floor((at * sample) / all.length) > Math.floor(((at - 1) * sample) / all.length),
      );
      for (const { file, truth: told } of drawn) {
        const count = (row, hit, thing, what = '') => {
          const isMiss = row.includes('wrong') ? hit : !hit;
          const name = JSON.stringify(thing.label ?? thing.text ?? '');
          overall.count(
            row,
            'Result',
            hit,
            isMiss && `${app}/${basename(file)} ${thing.role} ${name} ${formatRegion(thing.box)} ${what}`,
          );
          const kind = Object.keys(KINDS).find((each) => KINDS[each].includes(thing.role));
          if (/^(Controls found|Reported)/.test(row)) byKind.count(kind, row, hit);
          if (/^(Controls found|Reported|`)/.test(row)) byApp.count(app, row, hit);
        };
        const view = viewOf(await loadImage(file), reader);
        const truth = asDrawn(told, view.frame);
        await measureTargets(view, truth, count);
        measureControls(view, truth, count);
      }
    }
    await reader.close();
  }
  return [overall.table('Measure'), byKind.table('Kind of control'), byApp.table('App')];
}

async function measureTargets(view, { controls, texts, choices, scale }, count) {
  const timesIn = (all, text) => all.filter((other) => bare(other).toLowerCase() === bare(text).toLowerCase()).length;
  const labels = controls.flatMap(({ label }) => label ?? []);
  // In "☐ Notes: [    ]" the label names both, and it takes a `check` step to mean the checkbox.
  const namesTwo = ({ role, box }) =>
    TOGGLES.includes(role) &&
    controls.some((other) => INPUTS.includes(other.role) && sameRow(other.box, box) && other.box.x > box.x);
  const aim = async (row, key, thing) => {
    const found = await locate(view, { [key]: bare(thing[key]) }, undefined, namesTwo(thing) ? TOGGLES : undefined);
    const isRight = found.kind === 'found' && contains(grow(thing.box, SLACK_PX * scale), found.point);
    count(row, isRight, thing, `${found.kind} ${found.reason ?? ''}`);
    count('A target at a wrong point', found.kind === 'found' && !isRight, thing, key + JSON.stringify(found.point));
  };
  for (const control of controls.filter(({ label, isBehind }) => label && !isBehind && isWritable(bare(label))))
    if (timesIn(labels, control.label) === 1) await aim('`{ label }` right', 'label', control);
  // A page lists the text of a control among its texts too.
  const things = [...texts, ...controls.filter(({ text }) => !texts.some((each) => each.text === text))];
  for (const thing of things.filter(({ text, isBehind }) => text && !isBehind && isWritable(bare(text)))) {
    const twins = [...texts, ...controls, ...choices].filter(
      (other) =>
        [other.text, other.part, other.value, other.label].some((text) => text && timesIn([text], thing.text)) &&
        ![other.box, ...(other.labelBoxes ?? [])].some((box) => area(intersection(box, thing.box)) > 0),
    );
    if (twins.length === 0) await aim('`{ text }` right', 'text', thing);
  }
}

function measureControls(view, truth, count) {
  const reported = controlsOn(view);
  const slack = SLACK_PX * truth.scale;
  const isAt = (control, { box }) =>
    contains(grow(box, slack), centre(control.box)) && area(control.box) < 6 * area(grow(box, slack));
  for (const real of truth.controls.filter(({ isBehind }) => !isBehind)) {
    const there = reported.filter((each) => isAt(each, real));
    const fitting = there.find(({ role }) => role === real.role || real.roles?.includes(role));
    const control = fitting ?? there.find(({ role }) => role !== 'icon');
    count('Controls found', !!control, real);
    if (!control) continue;
    count('Their role is right', !!fitting, real, control.role);
    const answer = (name, given, right) => {
      count(`${name}: right`, given === right, real, `${given}, not ${right}`);
      count(`${name}: wrong`, given !== right && given !== 'unknown', real, given);
    };
    if (real.checked !== undefined)
      answer('Checked', control.state ?? 'unknown', real.checked ? 'checked' : 'unchecked');
    if (real.selected !== undefined)
      answer('Selected tab', control.selection, real.selected ? 'selected' : 'unselected');
    answer('Enabled', control.enabling, real.enabled ? 'enabled' : 'disabled');
  }
  for (const control of reported) {
    const things = [...truth.controls, ...(control.role === 'icon' ? truth.pictures : [])];
    const exists = things.some((real) => isAt(control, real));
    if (exists || !vagueAt(truth, control.box, [control.role]).includes(control.role))
      count('Reported controls that exist', exists, control);
  }
}
