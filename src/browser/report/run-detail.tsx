import type { JSX } from 'preact';
import type { ReportState, TestView } from '../../report/view/types.ts';
import { PlaybookChange } from '../shared/change.tsx';
import { StatusBadge } from '../shared/status.tsx';
import { FailureCard } from '../shared/steps.tsx';

/** What belongs to no one test, and the failures at a glance. */
export function RunDetail({
  state,
  onSelect,
}: {
  state: ReportState;
  onSelect: (test: TestView) => void;
}): JSX.Element {
  const { summary, runId, errors, warnings, changes } = state;
  const failed = state.tests.filter(({ bugReport }) => bugReport);
  return (
    <article class="detail">
      <header>
        <h2>{summary}</h2>
        <p class="facts">
          <span>Run {runId}</span>
          <span>
            <kbd>j</kbd> and <kbd>k</kbd> move between tests, <kbd>/</kbd> searches, <kbd>Esc</kbd> shows all, and{' '}
            <kbd>d</kbd> changes the theme
          </span>
        </p>
      </header>
      {errors.map((failure) => (
        <FailureCard failure={failure} />
      ))}
      {warnings.map((warning) => (
        <p class="note warn">{warning}</p>
      ))}
      {failed.length > 0 && (
        <div class="card failures">
          {failed.map((test) => (
            <button type="button" onClick={() => onSelect(test)}>
              <span>
                <StatusBadge status={test.status} /> <strong>{test.name}</strong> <i class="dim">{test.trend}</i>
              </span>
              <span class="dim">{test.attempts[test.deciding]!.failures[0]!.message.split('\n')[0]}</span>
            </button>
          ))}
        </div>
      )}
      {changes.playbooks.length > 0 && <h3>{changes.title}</h3>}
      {changes.playbooks.map((change) => (
        <PlaybookChange change={change} />
      ))}
    </article>
  );
}
