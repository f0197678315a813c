import type { JSX } from 'preact';
import type { ProposalState, StudioState } from '../../studio/page/state.ts';
import { PlaybookChange } from '../shared/change.tsx';
import { Button, Empty } from '../shared/controls.tsx';
import { Screens } from '../shared/steps.tsx';
import { send } from './connection.ts';

export function ReviewPanel({ review: { out, problem, proposals } }: { review: StudioState['review'] }): JSX.Element {
  const open = proposals.filter(({ decision }) => !decision).length;
  return (
    <section class="review-panel" aria-label="Review">
      {problem && <p class="note bad">{problem}</p>}
      {proposals.length === 0 ? (
        <Empty icon="passed" title="Nothing to review">
          Repairs and screens from the run under <code>{out}</code> show here.
        </Empty>
      ) : (
        <header>
          <h2>{open} to decide</h2>
          <p class="dim">
            From the run under <code>{out}</code>. Accept one only if the app is right as it shows.
          </p>
        </header>
      )}
      {proposals.map((proposal) => (
        <Proposal key={proposal.id} proposal={proposal} />
      ))}
    </section>
  );
}

function Proposal({ proposal }: { proposal: ProposalState }): JSX.Element {
  const { id, title, decision, change } = proposal;
  return (
    <article class="card">
      <p class="card-title">
        <strong class="spacer">{title}</strong>
        {decision ? (
          <>
            <span class={`badge ${decision === 'accepted' ? 'good' : 'bad'}`}>{decision}</span>
            <Button icon="undo" onPress={() => send('undo-decision', { id })}>
              Undo
            </Button>
          </>
        ) : (
          <>
            <Button icon="close" onPress={() => send('reject', { id })}>
              Reject
            </Button>
            <Button icon="tick" look="primary" onPress={() => send('accept', { id })}>
              Accept
            </Button>
          </>
        )}
      </p>
      {!decision && (
        <div class="proposal">{change ? <PlaybookChange change={change} /> : <Screens screens={proposal} />}</div>
      )}
    </article>
  );
}
