import { checksOf, targetsOf, textsOf, type Action, type Check, type Step } from './step.ts';

/** A step's texts that may name variables. Only those that are typed may name a secret. */
export function templatesOf(step: Step): { typed: string[]; shown: string[] } {
  const { action } = step;
  return {
    typed: action ? typedBy(action) : [],
    shown: [...(action ? shownBy(action) : []), ...checksOf(step).flatMap(textsOfCheck)],
  };
}

function typedBy(action: Action): string[] {
  if (action.kind === 'type' || action.kind === 'fill') return [action.text];
  if (action.kind === 'totp') return [`\${${action.secret}}`];
  return action.kind === 'do' ? [action.goal] : action.kind === 'use' ? [...action.with.values()] : [];
}

function shownBy(action: Action): string[] {
  switch (action.kind) {
    case 'open':
      return [action.url];
    case 'launch':
      return [action.app, ...(action.args ?? [])];
    case 'activate':
      return [action.app];
    case 'shell':
      return [action.command];
    case 'host':
      return [...action.run, ...action.env.values()];
    case 'put':
      return [action.from, action.to ?? ''];
    case 'get':
      return [action.from];
    case 'menu':
      return action.items;
    case 'select':
      return [action.option, ...textsOf(action.target)];
    case 'extract':
      return [...action.values.values()].flatMap(textsOf);
    default:
      return [...targetsOf(action), ...(action.kind === 'scroll' && action.until ? [action.until] : [])].flatMap(
        textsOf,
      );
  }
}

function textsOfCheck(check: Check): string[] {
  if (check.kind === 'file') return [check.path, ...check.contains];
  return check.kind === 'expect' ? [check.statement] : check.kind === 'pixels' ? [] : textsOf(check.query);
}
