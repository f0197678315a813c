import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { ProjectState, StudioState } from '../../studio/page/state.ts';
import { Button, Empty, SearchBox } from '../shared/controls.tsx';
import { patternFor, Sought } from '../shared/text.tsx';
import { TreeGroup, TreeTest } from '../shared/tree.tsx';
import { send } from './connection.ts';

type SuiteItem = ProjectState['suites'][number];

export function TestTree({ state: { project, viewed, status } }: { state: StudioState }): JSX.Element {
  const [query, setQuery] = useState('');
  const sought = patternFor(query);
  const holds = (...texts: (string | undefined)[]): boolean =>
    !sought || texts.some((text) => text && sought.test(text));
  const suites = project.suites
    .map((suite) => ({
      ...suite,
      tests: suite.tests.filter((test) => holds(suite.file, test.name, test.status, ...test.tags)),
    }))
    .filter(({ file, tests }) => tests.length > 0 || holds(file));
  const run = (chosen: SuiteItem[]): Promise<boolean> =>
    send('run-all', { tests: chosen.flatMap(({ file, tests }) => tests.map(({ name }) => ({ file, test: name }))) });
  const amount = suites.flatMap(({ tests }) => tests).length;
  const isBusy = !!status.lockedBy;

  const group = (suite: SuiteItem): JSX.Element => {
    const { file, problem, tests } = suite;
    const end = problem ? (
      <span class="badge bad" title={problem}>
        mistake
      </span>
    ) : (
      <span class="row-actions">
        <Button
          icon="play"
          look="quiet"
          label={`Run ${file}`}
          isDisabled={isBusy || !tests[0]}
          onPress={() => run([suite])}
        />
      </span>
    );
    return (
      <TreeGroup
        key={file}
        file={file}
        end={end}
        holdsSelection={viewed.file === file && !!viewed.test}
        isSelected={viewed.file === file && !viewed.test}
        onSelect={() => void send('view', { file })}
      >
        {tests.map(({ name: test, status: outcome }) => (
          <TreeTest
            key={test}
            name={test}
            status={outcome}
            isSelected={viewed.file === file && viewed.test === test}
            onSelect={() => void send('view', { file, test })}
            end={
              <span class="row-actions">
                <Button
                  icon="step"
                  look="quiet"
                  label={`Step through ${test}`}
                  isDisabled={isBusy}
                  onPress={() => send('debug', { file, test })}
                />
                <Button
                  icon="play"
                  look="quiet"
                  label={`Run ${test}`}
                  isDisabled={isBusy}
                  onPress={() => send('run', { file, test })}
                />
              </span>
            }
          />
        ))}
      </TreeGroup>
    );
  };
  return (
    <nav class="sidebar" aria-label="Tests">
      <div class="filters">
        <SearchBox label="Filter tests" value={query} onChange={setQuery} />
        <div class="toolbar">
          {project.isRunningAll ? (
            <Button icon="stop" look="danger" onPress={() => send('stop', {})}>
              Stop
            </Button>
          ) : (
            <Button icon="play" look="primary" isDisabled={isBusy || amount === 0} onPress={() => run(suites)}>
              {sought ? `Run ${amount}` : 'Run all'}
            </Button>
          )}
          <Button
            icon="eye"
            isPressed={project.isWatching}
            onPress={() => send('watch', { isOn: !project.isWatching })}
          >
            Watch
          </Button>
        </div>
      </div>
      <Sought.Provider value={sought}>
        <ul class="tree">{suites.map(group)}</ul>
      </Sought.Provider>
      {suites.length === 0 && <Empty icon="search" title="No test matches" />}
    </nav>
  );
}
