import { relative, sep } from 'node:path';
import { Document, isScalar, visit } from 'yaml';
import type { Region } from '../core/geometry.ts';
import { formatChord } from '../core/keys.ts';
import type { Action, Check, Extraction, Step, Target } from './step.ts';

type Data = Record<string, unknown>;
type Written = Pick<Step, 'action' | 'checks'> & Partial<Step>;

/** A step as a person would write it, one line a key. Image paths are relative to `folder`, or left out without one. */
export function stepLines(step: Written, folder?: string): string[] {
  const { action, service, condition, requires, references, timeoutMs, irreversible, enter, heal } = step;
  const data = {
    ...(condition && { [condition.wanted ? 'if' : 'unless']: checksData(condition.checks) }),
    ...(action && { [action.kind === 'totp' ? 'type' : action.kind]: actionData(action, folder) }),
    service,
    ...(requires && { requires: checksData(requires) }),
    ...checksData(step.checks),
    references,
    ...{
      irreversible,
      enter,
      heal,
      timeout: timeoutMs && (timeoutMs % 1000 ? `${timeoutMs}ms` : `${timeoutMs / 1000}s`),
    },
  };
  return Object.entries(data).flatMap(([key, value]) => (value === undefined ? [] : [`${key}: ${inlineYaml(value)}`]));
}

export function describeStep({ action, checks }: Written): string {
  return stepLines({ action, checks }).join(', ');
}

export function describeCheck(check: Check): string {
  return describeStep({ checks: [check] });
}

export function describeTarget(target: Target): string {
  return inlineYaml(targetData(target));
}

/** On one line, quoted wherever any YAML reader could take the text for something else. */
export function inlineYaml(value: unknown): string {
  const document = new Document(value, { flow: true, aliasDuplicateObjects: false });
  visit(document, (_, node) => {
    if (
      isScalar(node) &&
      typeof node.value === 'string' &&
      /[\p{Cc}\u2028\u2029\uFEFF#\\]|^(---|\.\.\.)/u.test(node.value)
    )
      node.type = 'QUOTE_DOUBLE';
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true, blockQuote: false }).trim();
}

const regionData = ({ x, y, width, height }: Region): number[] => [x, y, width, height];

function targetData(target: Target, folder?: string): unknown {
  const { text, label, looks, at, row, column, near, within, nth, exact, image } = target;
  const alone = !(text ?? label ?? looks);
  const path =
    image && (folder ?? alone)
      ? relative(folder ?? '.', image)
          .split(sep)
          .join('/')
      : undefined;
  const data = {
    text,
    label,
    looks,
    at: at && [at.x, at.y],
    row,
    column,
    near,
    within: typeof within === 'object' ? regionData(within) : within,
    nth,
    exact,
    image: path,
  };
  return text !== undefined && Object.values(data).filter((value) => value !== undefined).length === 1 ? text : data;
}

function fieldData(target: Target, folder?: string): unknown {
  const data = targetData(target, folder);
  if (typeof data === 'string') return { text: data };
  return target.label !== undefined && Object.values(data as Data).filter((each) => each !== undefined).length === 1
    ? target.label
    : data;
}

function extractionData({ within, ...rest }: Extraction): unknown {
  if (within === undefined && Object.keys(rest).length === 1) return rest.type;
  return { ...rest, within: typeof within === 'object' ? regionData(within) : within };
}

function actionData(action: Action, folder?: string): unknown {
  switch (action.kind) {
    case 'drag':
      return { from: targetData(action.from, folder), to: targetData(action.to, folder) };
    case 'scroll': {
      const { direction, until, over, amount } = action;
      return { direction, until: until && targetData(until), over: over && targetData(over, folder), amount };
    }
    case 'type':
      return action.text;
    case 'totp':
      return { totp: action.secret };
    case 'fill':
      return { target: fieldData(action.target, folder), text: action.text };
    case 'select':
      return { target: fieldData(action.target, folder), option: action.option };
    case 'menu':
      return action.items;
    case 'extract':
      return Object.fromEntries([...action.values].map(([name, value]) => [name, extractionData(value)]));
    case 'put':
      return action.to === undefined ? action.from : { from: action.from, to: action.to };
    case 'get':
      return action.as === undefined ? action.from : { from: action.from, as: action.as };
    case 'host':
      return {
        run: action.run,
        env: action.env.size > 0 ? Object.fromEntries(action.env) : undefined,
        capture: action.capture,
      };
    case 'activate':
      return action.app;
    case 'press':
      return formatChord(action.chord);
    case 'open':
      return action.url;
    case 'launch':
      return action.args ? { app: action.app, args: action.args } : action.app;
    case 'shell':
      return action.command;
    case 'do':
      return action.goal;
    case 'use': {
      const flow = action.service ? `${action.service}/${action.flow}` : action.flow;
      return action.with.size > 0 ? { flow, with: Object.fromEntries(action.with) } : flow;
    }
    default:
      return targetData(action.target, folder);
  }
}

function checksData(checks: Check[]): Data {
  const data: Data = {};
  for (const check of checks) {
    if (check.kind === 'expect') {
      const ignore = check.ignore.length > 0 ? check.ignore.map(regionData) : undefined;
      Object.assign(data, { expect: check.statement, within: check.within && regionData(check.within), ignore });
    } else if (check.kind === 'file') {
      const { path, contains } = check;
      data.file = contains.length === 0 ? path : { path, contains: contains.length === 1 ? contains[0] : contains };
    } else if (check.kind === 'pixels') {
      data.pixels = {
        region: regionData(check.region),
        color: check.color,
        atLeast: check.atLeast,
        tolerance: check.tolerance,
      };
    } else
      data[check.kind] =
        check.kind in data ? [data[check.kind], targetData(check.query)].flat() : targetData(check.query);
  }
  return data;
}
