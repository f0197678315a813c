import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ReportState, TestStatus, TestView } from '../../report/view/types.ts';
import { Empty, SearchBox } from '../shared/controls.tsx';
import { switchTheme, TopBar } from '../shared/frame.tsx';
import { StatusIcon } from '../shared/status.tsx';
import { patternFor, Sought } from '../shared/text.tsx';
import { TreeGroup, TreeTest } from '../shared/tree.tsx';
import { useAddress, useAddressOf } from './address.ts';
import { RunDetail } from './run-detail.tsx';
import { matchIn, type Match } from './search.ts';
import { TestDetail } from './test-detail.tsx';

const RUN = 'run';
const idOf = (test: TestView): string => `test-${test.id}`;

export function Report({ state }: { state: ReportState }): JSX.Element {
  const [query, setQuery] = useState('');
  const [onlyStatus, setOnlyStatus] = useState<TestStatus>();
  const showAll = (): void => {
    setQuery('');
    setOnlyStatus(undefined);
  };
  const [wanted, go] = useAddress(showAll);
  const field = useRef<HTMLInputElement>(null);
  const sought = useMemo(() => patternFor(query), [query]);
  const matches = useMemo(
    () => new Map(state.tests.map((test) => [test, sought ? matchIn(test, sought) : {}])),
    [sought],
  );
  const found = state.tests.filter((test) => matches.get(test));
  const listed = found.filter(({ status }) => !onlyStatus || status === onlyStatus);

  // A search or a filter that hides the chosen test leads to the first that it leaves.
  const startsOnRun = wanted === RUN || (!wanted && (state.errors.length > 0 || state.tests.length === 0));
  const isRunShown = startsOnRun && !sought && !onlyStatus;
  const shown = isRunShown ? undefined : (listed.find((test) => idOf(test) === wanted) ?? listed[0]);
  useAddressOf(shown ? idOf(shown) : isRunShown ? RUN : '');

  const move = (by: number): void => {
    const next = listed[(shown ? listed.indexOf(shown) : -1) + by];
    if (next) go(idOf(next));
  };
  const escape = (): void => {
    if (shown) go(idOf(shown));
    field.current!.blur();
    showAll();
  };
  useKeys({
    j: () => move(1),
    n: () => move(1),
    k: () => move(-1),
    p: () => move(-1),
    '/': () => field.current!.focus(),
    d: switchTheme,
    Escape: escape,
  });

  const remarks = state.errors.length + state.warnings.length + state.changes.playbooks.length;
  return (
    <Sought.Provider value={sought}>
      <div class="report">
        <TopBar page="report">
          <span class={`summary ${state.isGreen ? 'good' : 'bad'}`}>{state.summary}</span>
          <span class="spacer" />
          <time class="dim" dateTime={state.startedAt} title={state.startedAt}>
            {new Date(state.startedAt).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'long' })}
          </time>
        </TopBar>
        <nav class="sidebar" aria-label="Tests">
          <div class="filters">
            <SearchBox label="Search names, steps and errors" value={query} onChange={setQuery} field={field} />
            <div class="chips">
              {[...new Set(state.tests.map(({ status }) => status))].map((status) => (
                <button
                  type="button"
                  class="chip"
                  aria-pressed={status === onlyStatus}
                  onClick={() => setOnlyStatus(status === onlyStatus ? undefined : status)}
                >
                  <span aria-hidden="true">
                    <StatusIcon status={status} />
                  </span>
                  {found.filter((test) => test.status === status).length} {status}
                </button>
              ))}
            </div>
          </div>
          <ul class="tree">
            <TreeTest
              name="The whole run"
              status={state.isGreen ? 'passed' : 'failed'}
              isSelected={isRunShown}
              onSelect={() => (showAll(), go(RUN))}
              end={
                remarks > 0 && (
                  <span class="badge warn" title="Errors, warnings and changes to playbooks">
                    {remarks}
                  </span>
                )
              }
            />
            <TestsByFile tests={listed} shown={shown} matches={matches} onSelect={(test) => go(idOf(test))} />
          </ul>
          {listed.length < state.tests.length && <output>{`${listed.length} of ${state.tests.length} shown`}</output>}
        </nav>
        <main key={shown?.id}>
          {isRunShown && <RunDetail state={state} onSelect={(test) => go(idOf(test))} />}
          {shown && <TestDetail key={query} test={shown} match={matches.get(shown)!} />}
          {!isRunShown && !shown && (
            <Empty icon="search" title="No test matches">
              Press Escape to show all.
            </Empty>
          )}
        </main>
      </div>
    </Sought.Provider>
  );
}

interface ListProps {
  tests: readonly TestView[];
  shown: TestView | undefined;
  matches: ReadonlyMap<TestView, Match | undefined>;
  onSelect: (test: TestView) => void;
}

function TestsByFile({ tests, shown, matches, onSelect }: ListProps): JSX.Element {
  const reasonOf = ({ attempts, deciding }: TestView): string | undefined =>
    attempts[deciding]?.failures[0]?.message.split('\n')[0];
  const row = (test: TestView): JSX.Element => (
    <TreeTest
      key={test.id}
      name={test.name}
      status={test.status}
      isSelected={test === shown}
      onSelect={() => onSelect(test)}
      detail={matches.get(test)?.excerpt ?? reasonOf(test)}
      end={<span class="duration">{test.duration}</span>}
    />
  );
  return (
    <>
      {[...new Set(tests.map(({ file }) => file))].map((file) => (
        <TreeGroup key={file} file={file} holdsSelection={shown?.file === file}>
          {tests.filter((test) => test.file === file).map(row)}
        </TreeGroup>
      ))}
    </>
  );
}

/** While a text is typed, only Escape is a shortcut. */
function useKeys(actions: Record<string, () => void>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      const action = latest.current[event.key];
      const isTyping = (event.target as Element).matches('[type=search]') && event.key !== 'Escape';
      if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', onKeyDown);
    return () => removeEventListener('keydown', onKeyDown);
  }, []);
}
