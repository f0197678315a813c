import type { Suite } from '../language/suite.ts';
import { groupsOf, type PlannedTest } from './selection.ts';

/** The groups of tests that are still to run. Workers take whole suites while there are any, and then share what is left. */
export class Queue {
  private readonly waiting = new Map<Suite, PlannedTest[][]>();
  private readonly begun = new Set<Suite>();

  constructor(tests: readonly PlannedTest[]) {
    for (const group of groupsOf(tests)) this.listOf(group[0]!.suite).push(group);
  }

  take(): PlannedTest[] | undefined {
    const open = [...this.waiting].filter(([, groups]) => groups.length > 0);
    const [suite] =
      open.find(([each]) => !this.begun.has(each)) ?? open.sort(([, a], [, b]) => b.length - a.length)[0] ?? [];
    return suite && this.takeFrom(suite);
  }

  takeFrom(suite: Suite): PlannedTest[] | undefined {
    this.begun.add(suite);
    return this.listOf(suite).shift();
  }

  putBack(group: PlannedTest[]): void {
    this.listOf(group[0]!.suite).unshift(group);
  }

  private listOf(suite: Suite): PlannedTest[][] {
    if (!this.waiting.has(suite)) this.waiting.set(suite, []);
    return this.waiting.get(suite)!;
  }
}
