import type { TestView } from '../../report/view/types.ts';
import { textsOfStep } from '../shared/steps.tsx';

const LEAD_CHARACTERS = 14; // Before a match, so that it shows in a narrow list.

export type Section = 'Screens' | 'Film' | 'Steps' | 'Values' | 'Repairs' | 'Bug report';

/** Where a test holds what is being searched for. */
export interface Match {
  /** Left out for a match in its name or its file, which the list shows anyway. */
  excerpt?: string;
  attempt?: number;
  section?: Section;
}

/** A suite's variables are left out, since every one of its tests has them. */
export function matchIn(test: TestView, sought: RegExp): Match | undefined {
  if (sought.test(test.name) || sought.test(test.file)) return {};
  const inAttempts = [...new Set([test.deciding, ...test.attempts.keys()])].flatMap((attempt) => {
    const { failures = [], steps = [] } = test.attempts[attempt] ?? {};
    return [
      { attempt, texts: failures.map(({ message }) => message) },
      { attempt, section: 'Steps' as const, texts: steps.flatMap(textsOfStep) },
    ];
  });
  const places: (Match & { texts: string[] })[] = [
    { texts: [...test.tags, test.remark ?? ''] },
    ...inAttempts,
    { section: 'Repairs', texts: test.repairs.flatMap(({ lines }) => lines.filter((line) => /^[+-]/.test(line))) },
  ];
  for (const { texts, ...place } of places) {
    const text = texts.find((each) => sought.test(each));
    if (text === undefined) continue;
    const from = text.search(sought) - LEAD_CHARACTERS;
    return { ...place, excerpt: from > 0 ? `…${text.slice(from)}` : text };
  }
  return undefined;
}
