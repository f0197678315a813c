import type { Suite } from '../language/suite.ts';
import type { PlannedTest } from './selection.ts';

/** The tests that are still to run. Workers take whole suites while there are any, and then share what is left. */
export class Queue {
  private readonly waiting = new Map<Suite, PlannedTest[]>();
  private readonly begun = new Set<Suite>();

  constructor(tests: readonly PlannedTest[]) {
    for (const planned of tests) this.listOf(planned.suite).push(planned);
  }

  take(): PlannedTest | undefined {
    const open = [...this.waiting].filter(([, tests]) => tests.length > 0);
    const [suite] =
      open.find(([each]) => !this.begun.has(each)) ?? open.sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
    return suite && this.takeFrom(suite);
  }

  takeFrom(suite: Suite): PlannedTest | undefined {
    this.begun.add(suite);
    return this.listOf(suite).shift();
  }

  putBack(planned: PlannedTest): void {
    this.listOf(planned.suite).unshift(planned);
  }

  private listOf(suite: Suite): PlannedTest[] {
    if (!this.waiting.has(suite)) this.waiting.set(suite, []);
    return this.waiting.get(suite)!;
  }
}
