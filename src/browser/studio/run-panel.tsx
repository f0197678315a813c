import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { DebuggerState, EditState, StudioState, ViewedState } from '../../studio/page/state.ts';
import { Diff } from '../shared/change.tsx';
import { Button } from '../shared/controls.tsx';
import { Source } from '../shared/source.tsx';
import { StatusBadge } from '../shared/status.tsx';
import { FailureCard, StepList } from '../shared/steps.tsx';
import { send } from './connection.ts';
import type { Pointing } from './desktop.tsx';
import { Form, StepEditor } from './form.tsx';

export interface PanelProps {
  state: StudioState;
  isPointing: boolean;
  onPoint: (pointing?: Pointing) => void;
}

/** The suite's source, and under it what can be done with the test that is under way. */
export function RunPanel({ state, isPointing, onPoint }: PanelProps): JSX.Element {
  const { viewed, debugger: debugged, edits, status } = state;
  const { file, test, problem, attempt } = viewed;
  const pane = useRef<HTMLDivElement>(null);
  const isDebugged = debugged?.file === file && debugged.test === test;
  useLayoutEffect(() => {
    pane.current!.querySelector(`[data-line="${viewed.line ?? 1}"]`)?.scrollIntoView({ block: 'center' });
  }, [file, viewed.line, debugged?.state]);
  const isBusy = !!status.lockedBy;
  return (
    <aside class="panel run-panel" aria-label="Source">
      <div class="toolbar">
        <strong class="spacer">{file}</strong>
        {test !== undefined && (
          <Button icon="step" isDisabled={isBusy} onPress={() => send('debug', { file, test })}>
            Step through
          </Button>
        )}
        {test !== undefined && (
          <Button icon="play" isDisabled={isBusy} onPress={() => send('run', { file, test })}>
            Run
          </Button>
        )}
      </div>
      <div class="scroller" ref={pane}>
        <Source lines={viewed.source.trimEnd().split(/\r?\n/)} firstLine={1} marks={viewed.marks} />
      </div>
      <div class="dock">
        {problem && <FailureCard failure={{ message: problem, figures: [] }} />}
        {attempt?.failures.map((failure) => (
          <FailureCard failure={{ ...failure, source: undefined }} />
        ))}
        {debugged && !isDebugged && debugged.state !== 'ended' && (
          <strong>
            {debugged.test} is {debugged.state}
          </strong>
        )}
        {debugged?.state === 'running' && (
          <div class="toolbar">
            <Button icon="pause" onPress={() => send('pause', {})}>
              Pause
            </Button>
            <Button icon="stop" onPress={() => send('stop', {})}>
              Stop
            </Button>
          </div>
        )}
        {debugged?.next && (
          <NextStep
            key={`${debugged.next.index} ${debugged.next.text}`}
            next={debugged.next}
            isPointing={isPointing}
            onPoint={onPoint}
          />
        )}
        {isDebugged && debugged.remark && <p class="note dim">{debugged.remark}</p>}
        {edits.map((edit) => (
          <Edit key={edit.id} edit={edit} />
        ))}
      </div>
    </aside>
  );
}

/** Every button takes the step as it stands in the editor. */
function NextStep({
  next,
  isPointing,
  onPoint,
}: Omit<PanelProps, 'state'> & { next: NonNullable<DebuggerState['next']> }): JSX.Element {
  const [text, setText] = useState(next.text);
  const step = { index: next.index, text };
  const retarget: Pointing = {
    prompt: 'Click the control that the step means.',
    onPick: (point) => send('retarget', { ...step, ...point }),
  };
  return (
    <Form onSubmit={() => send('continue', step).then(() => undefined)}>
      <span class="dim">
        {next.hasFailed ? 'The step that failed' : 'Next step'}
        {next.hook && `, of ${next.hook}`}.{' '}
        {next.hasActed ? 'Its action is not sent again unless you change it.' : 'An edit is tried on the live screen.'}
      </span>
      <StepEditor label="Next step" text={text} onChange={setText} />
      {next.hasFailed && (
        <div class="toolbar">
          {next.hasLostTarget && (
            <Button icon="aim" isPressed={isPointing} onPress={() => onPoint(isPointing ? undefined : retarget)}>
              Point at the target
            </Button>
          )}
          <Button icon="tick" onPress={() => send('done-by-hand', step)}>
            I did it by hand
          </Button>
        </div>
      )}
      <div class="toolbar">
        <Button icon="play" look="primary">
          Continue
        </Button>
        <Button icon="step" onPress={() => send('step', step)}>
          Step
        </Button>
        <Button onPress={() => send('skip', step)}>Skip</Button>
        <span class="spacer" />
        <Button icon="stop" onPress={() => send('stop', step)}>
          Stop
        </Button>
      </div>
    </Form>
  );
}

function Edit({ edit: { id, title, before, text, hasPassed } }: { edit: EditState }): JSX.Element {
  const old = before.split('\n');
  const now = text.split('\n');
  const gone = old.filter((line) => !now.includes(line)).map((line) => `-${line}`);
  return (
    <section class="card edit" aria-label={`Edit: ${title}`}>
      <p class="card-title">
        <strong class="spacer">{title}</strong>
        <span class={`badge ${hasPassed ? 'good' : 'dim'}`}>{hasPassed ? 'passed' : 'not passed yet'}</span>
      </p>
      <Diff lines={[...gone, ...now.map((line) => `${old.includes(line) ? ' ' : '+'}${line}`)]} />
      <div class="toolbar">
        <Button icon="tick" look={hasPassed ? 'primary' : undefined} onPress={() => send('keep-edit', { id })}>
          Keep in the suite
        </Button>
        <Button look="quiet" onPress={() => send('discard-edit', { id })}>
          Discard
        </Button>
      </div>
    </section>
  );
}

/** The steps that the shown test has run. It follows the last one. */
export function RunLog({ viewed: { test, attempt } }: { viewed: ViewedState }): JSX.Element | null {
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => log.current?.scrollTo({ top: log.current.scrollHeight }), [test, attempt?.steps.length]);
  if (!attempt) return null;
  return (
    <section class="run-log" aria-label="Steps">
      <p class="card-title">
        <strong>{test}</strong> {attempt.status !== 'skipped' && <StatusBadge status={attempt.status} />}
      </p>
      <div class="scroller" ref={log}>
        <StepList key={test} steps={attempt.steps} />
      </div>
    </section>
  );
}
