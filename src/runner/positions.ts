import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { ignoring, type SourcePosition } from '../core/errors.ts';
import type { StepRecord } from '../engine/trace/record.ts';
import type { Playbook } from '../language/playbook.ts';
import { describeStep } from '../language/step-text.ts';
import { PlaybookStore } from '../playbook/store.ts';
import type { PlaybookUpdate } from '../playbook/write-back.ts';
import { PLAYBOOKS } from './project.ts';
import { errorsOf, type AttemptResult, type TestResult } from './results.ts';

/** A write-back moves a playbook's lines. This gives the steps and failures of `tests` the lines that they have now. */
export async function followWriteBack(tests: readonly TestResult[], updates: readonly PlaybookUpdate[]): Promise<void> {
  const store = new PlaybookStore(resolve(PLAYBOOKS));
  for (const { service, file } of updates.filter(({ diff }) => diff)) {
    const playbook = await store.load(service).catch(ignoring('BAD_FILE'));
    if (playbook) for (const attempt of tests.flatMap(({ attempts }) => attempts)) follow(attempt, file, playbook);
  }
}

function follow(attempt: AttemptResult, file: string, playbook: Playbook): void {
  const unmoved = new Set(errorsOf(attempt));
  const move = (record: StepRecord, position: SourcePosition): void => {
    for (const error of unmoved) {
      if (error.step !== record.text || !isDeepStrictEqual(error.position, record.position)) continue;
      error.position = position;
      unmoved.delete(error);
    }
    record.position = position;
  };
  const visit = (records: readonly StepRecord[], flowName?: string): void => {
    const flow = playbook.flows.get(flowName ?? '');
    const written = [...(flow?.steps ?? []), ...(flow?.fullLog ?? []), ...playbook.interruptions];
    for (const [at, record] of records.entries()) {
      const namesakes = written.filter((step) => describeStep(step) === record.text);
      const repeats = records.slice(0, at).filter(({ text }) => text === record.text).length;
      // A step that a repair has replaced is no longer there, and its flow is the nearest thing.
      const now = namesakes[repeats] ?? namesakes.at(-1) ?? flow;
      if (now && record.position.file === file) move(record, now.position);
      visit(record.steps, record.flow?.name);
    }
  };
  visit(attempt.steps);
}
