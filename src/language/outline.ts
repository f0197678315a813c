import { formatChord } from '../core/keys.ts';
import { isByHand, targetsOf, type Action, type PointerKind } from './actions.ts';
import type { Step } from './step.ts';
import type { Target } from './target.ts';

// Steps as short sentences, for a model that has never seen the language.
const VERBS: Record<PointerKind | 'check' | 'uncheck', string> = {
  click: 'Click',
  doubleClick: 'Double-click',
  tripleClick: 'Triple-click',
  rightClick: 'Right-click',
  middleClick: 'Middle-click',
  hover: 'Point at',
  check: 'Switch on',
  uncheck: 'Switch off',
};
const PLACES = {
  within: 'in',
  row: 'in the row of',
  column: 'in the column',
  near: 'near',
  leftOf: 'left of',
  rightOf: 'right of',
  above: 'above',
  below: 'below',
};

/** The actions among these that the navigator could take too. */
export const outlineOf = (steps: readonly Step[]): string =>
  steps.flatMap(({ action }) => (action && isByHand(action) ? `${sentenceOf(action)}.` : [])).join(' ');

function sentenceOf(action: Action): string {
  switch (action.kind) {
    case 'type':
      return `Type "${action.text.replace(/\n$/, '')}"${action.text.endsWith('\n') ? ' and press Enter' : ''}`;
    case 'press':
      return `Press ${formatChord(action.chord)}`;
    case 'scroll':
      return `Scroll ${action.direction}${action.until ? ` to "${action.until.text}"` : ''}`;
    case 'drag':
      return `Drag ${nameOf(action.from)} to ${nameOf(action.to)}`;
    case 'fill':
      return `Put "${action.text}" in ${action.target ? nameOf(action.target, 'field') : 'the field that has the focus'}`;
    case 'deselect':
      return `Take "${action.option}" out of ${nameOf(action.target, 'list')}`;
    case 'slide':
      return `Move ${nameOf(action.target, 'slider')} to ${action.percent}%`;
    case 'select':
      return `Choose "${action.option}" in ${nameOf(action.target, 'list')}`;
    case 'menu':
      return `Choose ${action.items.map((item) => `"${item}"`).join(', then ')} from the menu`;
    default:
      return `${VERBS[action.kind as PointerKind]} ${nameOf(targetsOf(action)[0]!)}`;
  }
}

function nameOf(target: Target, kind = 'control'): string {
  const { text, label, icon, looks, role, image, at, nth } = target;
  const thing = (icon && `"${icon}" icon`) ?? role ?? (image ? 'icon' : at ? 'place' : 'cell');
  const name =
    text !== undefined
      ? `"${text}"`
      : label !== undefined
        ? `the ${role ?? kind} "${label}"`
        : (looks ?? `the ${thing}`);
  const places = Object.entries(PLACES).flatMap(([key, words]) => {
    const landmark = target[key as keyof typeof PLACES];
    return typeof landmark === 'string' ? `${words} "${landmark}"` : [];
  });
  return [name, ...places, ...(nth ? [`(number ${nth})`] : [])].join(' ');
}
