import { randomUUID } from 'node:crypto';
import type { DeskhandError, ErrorCode, Fault, SourcePosition } from '../core/errors.ts';
import type { Region } from '../core/geometry.ts';
import { legibleNumber, slug } from '../core/names.ts';
import type { FailureDetail, StepEvent, StepRecord } from '../engine/trace/record.ts';
import type { ModelLoad } from '../models/memory/schedule.ts';
import type { ModelCalls } from '../models/model.ts';
import type { Tokens } from '../models/servers/chat.ts';
import type { PlaybookUpdate } from '../playbook/write-back.ts';
import type { Film } from './film/film.ts';

export const STATUSES = ['passed', 'healed', 'flaky', 'failed', 'blocked', 'uncertain', 'error', 'skipped'] as const;
export type Status = (typeof STATUSES)[number];

export interface Failure {
  code: ErrorCode;
  fault: Fault;
  message: string;
  position?: SourcePosition;
  /** The step that failed, as it is written. */
  step?: string;
  /** The lines around `position`, of which the one at `index` is its own. */
  source?: { lines: string[]; index: number };
  /** Relative to results.json. */
  screenshot?: string;
  differences?: Region[];
  candidate?: FailureDetail['candidate'];
}

export interface AttemptResult {
  status: Status;
  durationMs: number;
  steps: StepRecord[];
  error?: Failure;
  /** What else failed after a `soft` check had. */
  laterErrors?: Failure[];
  /** For an attempt that failed, and for a retry. */
  film?: Film;
}

export interface PastRun {
  startedAt: string;
  status: Status;
  durationMs: number;
}

export interface TestResult {
  id: string;
  file: string;
  line: number;
  name: string;
  service: string;
  status: Status;
  durationMs: number;
  modelCalls: ModelCalls;
  /** As the servers counted them. */
  tokens: Tokens;
  tags: string[];
  /** It builds on the tests before it in its suite. */
  serial?: true;
  skipReason?: string;
  /** The suite's, those of --var and those of its row, without what "redact" names. */
  vars?: Record<string, string>;
  /** For a test that failed: the flags of this run that it needs to run the same way again. */
  flags?: string[];
  /** What its steps extracted or captured. */
  values: Record<string, string | number>;
  attempts: AttemptResult[];
  /** Its latest runs, oldest first. The last is this one. */
  history?: PastRun[];
}

/** Everything that a run has to say. The terminal and every file are made from it. */
export interface RunResult {
  version: 1;
  runId: string;
  startedAt: string;
  durationMs: number;
  exitCode: number;
  interrupted: boolean;
  frozen: boolean;
  failOn: Status[];
  /** `split` is a fingerprint of how the tests were divided, and `run` is what --run-id gave. */
  shard?: { index: number; count: number; split: string; run?: string };
  tests: TestResult[];
  /** What was written to playbooks, or with --frozen what would be. */
  playbooks: PlaybookUpdate[];
  baselinesAdded: number;
  modelLoads: ModelLoad[];
  /** The names of the suites' secrets, which --on-failure does not pass on. */
  secrets: string[];
  /** The folder of --record, relative to results.json. */
  recording?: string;
  /** What went wrong outside any test. */
  errors: Failure[];
  warnings: string[];
}

export type RunEvent =
  | StepEvent
  | { kind: 'notice'; text: string }
  | { kind: 'test-started'; file: string; name: string; attempt: number }
  | { kind: 'test-ended'; test: TestResult };

const INTERRUPTED = 130; // The exit code that shells give for SIGINT.

export function emptyResult(runId = legibleNumber(randomUUID(), 10)): RunResult {
  const lists = { failOn: [], tests: [], playbooks: [], modelLoads: [], secrets: [], errors: [], warnings: [] };
  const outcome = { durationMs: 0, exitCode: 0, interrupted: false, frozen: false, baselinesAdded: 0 };
  return { version: 1, runId, startedAt: new Date().toISOString(), ...outcome, ...lists };
}

export const isGreen = (status: Status): boolean => status === 'passed' || status === 'healed' || status === 'flaky';
export const failureOf = (test: TestResult): Failure | undefined => decidingAttempt(test)?.error;

export const errorsOf = ({ error, laterErrors = [] }: Pick<AttemptResult, 'error' | 'laterErrors'>): Failure[] =>
  error ? [error, ...laterErrors] : [];

/** The last, unless that is a retry which the infrastructure spoilt: it must not hide the failure before it. */
export function decidingAttempt({ attempts }: TestResult): AttemptResult | undefined {
  const last = attempts.at(-1);
  return last?.error?.fault === 'infrastructure'
    ? (attempts.findLast(({ status }) => status === 'failed') ?? last)
    : last;
}

export function asFailure({ code, fault, message, position }: DeskhandError): Failure {
  return { code, fault, message, position };
}

/** A flaky test can have been healed as well. */
export function breaksFailOn(test: TestResult, failOn: readonly Status[]): boolean {
  return isGreen(test.status) && (failOn.includes(test.status) || failOn.includes(test.attempts.at(-1)!.status));
}

export function exitCodeOf({ tests, errors, failOn, interrupted }: RunResult): number {
  const faults = [...errors, ...tests.flatMap((test) => failureOf(test) ?? [])].map(({ fault }) => fault);
  if (interrupted) return INTERRUPTED;
  if (faults.includes('config') || (faults.length === 0 && tests.every(({ status }) => status === 'skipped'))) return 2;
  if (faults.some((fault) => fault !== 'infrastructure') || tests.some((test) => breaksFailOn(test, failOn))) return 1;
  return faults.length > 0 ? 3 : 0;
}

export function everyStep(steps: readonly StepRecord[]): StepRecord[] {
  return steps.flatMap((step) => [step, ...everyStep(step.steps)]);
}

export function valuesIn(steps: readonly StepRecord[]): TestResult['values'] {
  return Object.fromEntries(everyStep(steps).flatMap(({ values = {} }) => Object.entries(values)));
}

/** Where a test's pictures and files are, relative to results.json. */
export function folderOf({ id, name }: Pick<TestResult, 'id' | 'name'>): string {
  return `${slug(name)}-${slug(id)}`;
}
