import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { StatusState, StudioState } from '../../studio/page/state.ts';
import { Button, Empty, Tabs } from '../shared/controls.tsx';
import { TopBar } from '../shared/frame.tsx';
import { Icon } from '../shared/icon.tsx';
import { StatusIcon } from '../shared/status.tsx';
import { SETTINGS, useStudio } from './connection.ts';
import { Desktop, type Pointing } from './desktop.tsx';
import { DraftPanel } from './draft-panel.tsx';
import { ReviewPanel } from './review-panel.tsx';
import { RunLog, RunPanel } from './run-panel.tsx';
import { TestTree } from './test-tree.tsx';

type View = 'tests' | 'record' | 'review';

const GONE = 'Any steps that it had are in the suite, or in a .draft.yaml file beside it.';

export function Studio(): JSX.Element | null {
  const { state, isConnected } = useStudio();
  if (!state) return null;
  const { notice, isClosed } = state.status;
  if (isConnected && !isClosed) return <Workspace state={state} />;
  const isSaved = isClosed && notice?.isProblem === false;
  return (
    <div class="farewell" role="status">
      <Empty icon={isSaved ? 'passed' : 'desktop'} title="The studio has stopped">
        <p>{(isClosed && notice?.text) || GONE}</p>
        <p>You can close this tab.</p>
      </Empty>
    </div>
  );
}

/** Every view stays drawn while another is shown, so that nothing typed into it is lost. */
function Workspace({ state }: { state: StudioState }): JSX.Element {
  const { project, draft, review } = state;
  const startsOnDraft =
    SETTINGS.isRecorder ||
    draft.isRecording ||
    draft.steps.length > 0 ||
    project.suites.every(({ tests, problem }) => !tests[0] && !problem);
  const [view, setView] = useState<View>(startsOnDraft ? 'record' : 'tests');
  const [hasTree, setHasTree] = useState(true);
  const [pointing, setPointing] = useState<Pointing>();
  const open = review.proposals.filter(({ decision }) => !decision).length;
  const tabs = [
    { id: 'tests' as const, title: 'Tests' },
    {
      id: 'record' as const,
      title: (
        <>
          Record{' '}
          {draft.isRecording && (
            <span class="bad">
              <Icon name="record" />
            </span>
          )}
        </>
      ),
    },
    { id: 'review' as const, title: <>Review {open > 0 && <span class="badge warn">{open}</span>}</> },
  ];
  const switchTo = (next: View): void => {
    setPointing(undefined);
    setView(next);
  };
  return (
    <div class={`studio ${view} ${hasTree ? '' : 'without-tree'}`}>
      <TopBar page="studio">
        <Tabs label="Views" tabs={tabs} selected={view} onSelect={switchTo} />
        <span class="spacer" />
        {view === 'tests' && (
          <Button
            icon="sidebar"
            look="quiet"
            label={hasTree ? 'Hide the tests' : 'Show the tests'}
            repeats
            onPress={() => setHasTree(!hasTree)}
          />
        )}
      </TopBar>
      <TestTree state={state} />
      <main>
        <Desktop state={state} pointing={pointing} onPointingEnd={() => setPointing(undefined)} />
        <RunLog viewed={state.viewed} />
      </main>
      <RunPanel state={state} isPointing={!!pointing} onPoint={setPointing} />
      <DraftPanel state={state} isPointing={!!pointing} onPoint={setPointing} />
      <ReviewPanel review={review} />
      <StatusBar status={state.status} hint={hintFor(state)} />
    </div>
  );
}

function hintFor({ draft, desktop, project }: StudioState): string {
  if (draft.isBehind) return 'Working out the last steps… You need not wait.';
  if (draft.isRecording) return 'Use the desktop. Each action becomes a step.';
  if (project.isWatching) return 'Watching. A suite runs when you save it.';
  return desktop.size ? 'Rest the pointer on the desktop to see what Deskhand sees.' : 'Ready.';
}

/** Each message has a key, because Firefox does not draw a text that takes the place of a space in a flex box. */
function StatusBar({ status, hint }: { status: StatusState; hint: string }): JSX.Element {
  const { busyWith, lockedBy, notice, hasRefusedInput } = status;
  const doing = busyWith ?? lockedBy;
  return (
    <div class="status-bar" role="status">
      {doing ? (
        <p key="busy">
          <StatusIcon status="running" /> {doing}…
        </p>
      ) : notice ? (
        <p key="notice" class={notice.isProblem ? 'bad' : 'good'}>
          <Icon name={notice.isProblem ? 'warning' : 'passed'} /> {notice.text}
        </p>
      ) : (
        <p key="hint" class="dim">
          {hint}
        </p>
      )}
      {hasRefusedInput && (
        <p class="warn">
          <Icon name="warning" /> Your input was not sent, because the studio was using the desktop.
        </p>
      )}
    </div>
  );
}
