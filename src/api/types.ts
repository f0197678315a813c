import type { Modifier } from '../core/keys.ts';
import type { WrittenActions } from '../language/actions.ts';
import type { WrittenChecks } from '../language/checks.ts';
import type { Extraction, ValueType } from '../language/extraction.ts';
import type { EnterMode } from '../language/step.ts';
import type { Box } from '../language/target.ts';

/** Milliseconds, or a time with its unit, such as "20s". */
type Duration = number | string;

interface Checks extends Partial<Omit<WrittenChecks, 'appears' | 'still' | 'never'>> {
  within?: Box;
  ignore?: Box[];
}

/** The other keys of a step, as in a suite. */
export interface StepOptions extends Checks {
  appears?: WrittenChecks['appears'];
  still?: WrittenChecks['still'];
  never?: WrittenChecks['never'];
  hold?: Duration;
  soft?: boolean;
  modifiers?: Modifier | Modifier[];
  autoScroll?: boolean;
  if?: string | Checks;
  unless?: string | Checks;
  requires?: string | Checks;
  timeout?: Duration;
  irreversible?: boolean;
  enter?: EnterMode;
  heal?: boolean;
  service?: string;
  references?: string | string[];
  /** Values for `${name}` in this step. A value presses no key and expands nothing. */
  vars?: Record<string, string | number>;
}

type Extracted<E> = E extends 'number' | 'integer' | { type: 'number' | 'integer' } ? number : string;
type Method<Value, Result = void> = (value: Value, options?: StepOptions) => Promise<Result>;
type Methods<Written> = { [Name in keyof Written]: Method<Written[Name]> };

/** Each method runs the step of the same name, and rejects with a DeskhandError if that fails. */
export interface Desk extends Methods<WrittenActions>, Methods<WrittenChecks> {
  /** The value of `${run.id}`. */
  readonly runId: string;
  extract<const Values extends Record<string, ValueType | Partial<Extraction<Box>>>>(
    values: Values,
    options?: StepOptions,
  ): Promise<{ [Name in keyof Values]: Extracted<Values[Name]> }>;
  /** Resolves to the path of the copy. */
  get: Method<string, string>;
  /** Resolves to what it captured. */
  host: Method<{ run: string[]; env?: Record<string, string>; capture?: string | string[] }, Record<string, string>>;
}

/** A suite's keys, and the flags of `deskhand run`. */
export interface SessionOptions {
  service: string;
  vars?: Record<string, string | number>;
  secrets?: string[];
  window?: { apps?: string[]; region?: Box };
  timeout?: Duration;
  hold?: Duration;
  never?: WrittenChecks['never'];
  strict?: boolean;
  autoScroll?: boolean;
  budget?: { actions?: number; time?: Duration; modelCalls?: number };
  limits?: {
    text?: number;
    scroll?: number;
    batch?: number;
    keys?: string[];
    buttons?: ('left' | 'right' | 'middle')[];
  };
  heal?: boolean;
  screenshots?: boolean;
  isolation?: 'suite' | 'test';
  /** Runs on each new desktop, before its first test. */
  beforeAll?: (desk: Desk) => Promise<void>;
  vm?: string;
  vnc?: string;
  models?: string;
  out?: string;
  frozen?: boolean;
  allowIrreversible?: boolean;
  allowHost?: boolean;
}

export interface Session {
  /** Baselines go by `name`. Nothing is learnt unless `body` resolves. Tests take turns. */
  test<Result>(name: string, body: (desk: Desk) => Promise<Result>): Promise<Result>;
  /** Stops the desktop, and writes what was learnt. */
  close(): Promise<void>;
}
