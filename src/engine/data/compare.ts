import { count } from '../../core/names.ts';
import type { DataQuery } from '../../language/data.ts';
import { valuesAt } from '../../language/json-path.ts';
import { objectionTo } from '../checks/assertions.ts';
import { fails, HOLDS, unknown, type Holds, type Unmet } from '../screen/wait.ts';

/** Makes a text from an app fit for a message. */
export type Show = (text: string) => string;

const SHOWN_VALUES = 10;

const textOf = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));
const isRounded = (value: unknown): boolean => typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;

/** Whether what a source has answered passes the tests of `data`, whose variables are filled in. */
export function compareData(answer: string, data: DataQuery, show: Show): Holds | Unmet {
  const text = answer.trim();
  if (data.json === undefined) return compareValues([text], data, show);
  if (text === '') return fails('It is empty.');
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    return unknown(`It is not JSON: ${show(text)}.`);
  }
  const values = valuesAt(data.json, document);
  if (data.count !== undefined && values.length !== data.count) return fails(describe(values, text, show));
  const hasOtherTests = !!data.contains || isAboutOneValue(data);
  if (hasOtherTests && values.length === 0) return fails(describe(values, text, show));
  if (hasOtherTests && values.some(isRounded))
    return unknown('It is a number with too many digits to compare exactly. Leave "json" out, and use "contains".');
  return compareValues(values, data, show);
}

const isAboutOneValue = ({ equals, matches, atLeast, atMost }: DataQuery): boolean =>
  (equals ?? matches ?? atLeast ?? atMost) !== undefined;

function compareValues(values: readonly unknown[], data: DataQuery, show: Show): Holds | Unmet {
  const texts = values.flat().map(textOf);
  const missing = data.contains?.find((wanted) => !texts.some((text) => text.normalize().includes(wanted.normalize())));
  if (missing !== undefined) return fails(`${describe(values, '', show)} That lacks ${JSON.stringify(missing)}.`);
  if (!isAboutOneValue(data)) return HOLDS;
  if (values.length > 1)
    return unknown(`${describe(values, '', show)} To compare one, narrow "json". To look among them, use "contains".`);
  const { equals, matches, atLeast, atMost } = data;
  const assertion = { that: textOf(values[0]).normalize(), equals: equals?.normalize(), matches, atLeast, atMost };
  const objection = objectionTo(assertion, show);
  return objection ? fails(objection) : HOLDS;
}

function describe(values: readonly unknown[], document: string, show: Show): string {
  const shown = values.slice(0, SHOWN_VALUES).map((value) => show(textOf(value)));
  if (values.length === 0) return `"json" finds nothing in ${show(document)}.`;
  if (values.length === 1) return `It is ${shown[0]}.`;
  return `"json" finds ${count(values.length, 'value')}: ${shown.join(', ')}${values.length > SHOWN_VALUES ? ', …' : '.'}`;
}
