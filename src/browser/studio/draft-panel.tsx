import type { JSX, TargetedEvent } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { DraftState, ProjectState } from '../../studio/page/state.ts';
import { Button, Empty, Tabs } from '../shared/controls.tsx';
import { Icon } from '../shared/icon.tsx';
import { Yaml } from '../shared/text.tsx';
import { send } from './connection.ts';
import type { Pointing } from './desktop.tsx';
import { Form, StepEditor } from './form.tsx';
import type { PanelProps } from './run-panel.tsx';

type DraftStep = DraftState['steps'][number];

const ADD_CHECK: Pointing = {
  prompt: 'Click a text, a field or a checkbox to check it.',
  onPick: (point) => send('add-check', point),
};

/** The recorded steps, to change and to save. */
export function DraftPanel({ state: { draft, project, status }, isPointing, onPoint }: PanelProps): JSX.Element {
  const [editing, setEditing] = useState<{ id: number; text: string }>();
  const list = useRef<HTMLDivElement>(null);
  const lastId = Math.max(...draft.steps.map(({ id }) => id));
  useLayoutEffect(() => list.current!.scrollTo({ top: list.current!.scrollHeight }), [lastId]);

  /** Whatever the person does next, the step that is open in the editor is changed first. False if it has a mistake. */
  const applyEdit = async (): Promise<boolean> => {
    const isChanged = editing && editing.text !== draft.steps.find(({ id }) => id === editing.id)?.text;
    if (isChanged && !(await send('edit', editing))) return false;
    setEditing(undefined);
    return true;
  };
  const afterEdit = async (command: () => Promise<boolean>): Promise<boolean> => (await applyEdit()) && command();
  // A step that is still open to the recorder could become part of another while it is edited.
  const edit = async ({ id, text }: DraftStep): Promise<void> => {
    if (await afterEdit(() => send('seal', {}))) setEditing({ id, text });
  };
  const editor = editing && (
    <Form onSubmit={applyEdit}>
      <StepEditor label="Step" text={editing.text} onChange={(text) => setEditing({ ...editing, text })} />
      <div class="toolbar">
        <Button look="primary">Change</Button>
        <Button look="quiet" onPress={() => setEditing(undefined)}>
          Cancel
        </Button>
      </div>
    </Form>
  );
  return (
    <aside class="panel draft-panel" aria-label="Recording">
      <div class="toolbar">
        {draft.isRecording ? (
          <Button icon="stop" look="danger" onPress={() => send('stop-recording', {})}>
            Stop recording
          </Button>
        ) : (
          <Button icon="record" look="primary" isDisabled={!!status.lockedBy} onPress={() => send('record', {})}>
            Record
          </Button>
        )}
        <Button
          icon="aim"
          label="Add a check by pointing"
          isPressed={isPointing}
          onPress={() => onPoint(isPointing ? undefined : ADD_CHECK)}
        >
          Add a check
        </Button>
        <span class="spacer" />
        <Button
          icon="undo"
          look="quiet"
          label="Undo"
          repeats
          isDisabled={!draft.canUndo}
          onPress={() => afterEdit(() => send('undo', {}))}
        />
        <Button
          icon="remove"
          look="quiet"
          label="Discard all steps"
          isDisabled={!draft.steps[0]}
          onPress={() => afterEdit(() => send('discard', {}))}
        />
      </div>
      <div class="scroller" ref={list}>
        {draft.steps.length === 0 && (
          <Empty icon="record" title="No step yet">
            Press Record, and use the desktop. To open your app, run a step below.
          </Empty>
        )}
        <ol class="draft">
          {draft.steps.map((step, index) =>
            step.id === editing?.id ? (
              <li key={step.id}>{editor}</li>
            ) : (
              <Step
                key={step.id}
                step={step}
                index={index}
                isLast={index === draft.steps.length - 1}
                onEdit={() => edit(step)}
              />
            ),
          )}
          {editing && !draft.steps.some(({ id }) => id === editing.id) && <li>{editor}</li>}
        </ol>
      </div>
      <div class="dock">
        <Form class="inline" onSubmit={({ text }) => afterEdit(() => send('try', { text: text! }))}>
          <textarea
            name="text"
            aria-label="Step to run"
            rows={2}
            spellcheck={false}
            placeholder="open: https://example.com"
            required
          />
          <Button icon="play">Run step</Button>
        </Form>
        <Saving project={project} afterEdit={afterEdit} />
      </div>
    </aside>
  );
}

function Step({
  step,
  index,
  isLast,
  onEdit,
}: {
  step: DraftStep;
  index: number;
  isLast: boolean;
  onEdit: () => unknown;
}): JSX.Element {
  const { id, action, checks, problem } = step;
  const [isUnderDrag, setUnderDrag] = useState(false);
  const drop = (event: DragEvent): void => {
    const dragged = Number(event.dataTransfer!.getData('application/x-step'));
    setUnderDrag(false);
    if (dragged) void send('move', { id: dragged, index });
  };
  return (
    <li
      class={isUnderDrag ? 'under-drag' : ''}
      draggable
      onDragStart={({ dataTransfer }) => dataTransfer!.setData('application/x-step', String(id))}
      onDragOver={(event) => (event.preventDefault(), setUnderDrag(true))}
      onDragLeave={() => setUnderDrag(false)}
      onDrop={drop}
    >
      <div class="draft-step">
        {action && (
          <code>
            <Yaml text={action} />
          </code>
        )}
        {checks.map((check) => (
          <div key={check} class="check">
            <span class="good">
              <Icon name="tick" />
            </span>
            <code>
              <Yaml text={check} />
            </code>
            <Button
              icon="close"
              look="quiet"
              label={`Remove the check ${check}`}
              onPress={() => send('remove-check', { id, check })}
            />
          </div>
        ))}
        {problem && <p class="note warn">{problem}</p>}
      </div>
      <span class="row-actions">
        <Button
          icon="up"
          look="quiet"
          label="Move up"
          isDisabled={index === 0}
          onPress={() => send('move', { id, index: index - 1 })}
        />
        <Button
          icon="down"
          look="quiet"
          label="Move down"
          isDisabled={isLast}
          onPress={() => send('move', { id, index: index + 1 })}
        />
        <Button icon="edit" look="quiet" label="Edit the step" onPress={onEdit} />
        <Button icon="remove" look="quiet" label="Remove the step" onPress={() => send('remove', { id })} />
      </span>
    </li>
  );
}

function Saving({
  project,
  afterEdit,
}: {
  project: ProjectState;
  afterEdit: (command: () => Promise<boolean>) => Promise<boolean>;
}): JSX.Element {
  const [kind, setKind] = useState<'Test' | 'Flow'>('Test');
  // The list shows the studio's own suite at all times, so a choice that is refused never shows as made.
  const choose = ({ currentTarget }: TargetedEvent<HTMLSelectElement>): void => {
    void send('open', { file: currentTarget.value });
    currentTarget.value = project.file;
  };
  return (
    <>
      <div class="saving">
        <Tabs
          isCompact
          label="Save as"
          tabs={(['Test', 'Flow'] as const).map((id) => ({ id, title: id }))}
          selected={kind}
          onSelect={setKind}
        />
        <span class="dim">{kind === 'Test' ? 'in' : 'for'}</span>
        <select aria-label="Suite" value={project.file} onChange={choose}>
          {project.suites.map(({ file }) => (
            <option key={file} value={file}>
              {file}
            </option>
          ))}
        </select>
      </div>
      {kind === 'Test' ? (
        <Form key="test" class="inline" onSubmit={({ name }) => afterEdit(() => send('save-test', { name: name! }))}>
          <input name="name" aria-label="Name of the test" placeholder="Name of the test" required />
          <Button look="primary">Save as test</Button>
        </Form>
      ) : (
        <Form
          key="flow"
          onSubmit={({ goal, values }) => afterEdit(() => send('save-flow', { goal: goal!, values: values! }))}
        >
          <input name="goal" aria-label="Goal" placeholder="Create an invoice for ${customer}" required />
          <textarea name="values" aria-label="Values" rows={2} placeholder="customer=Acme" />
          <Button look="primary">Save as flow</Button>
        </Form>
      )}
    </>
  );
}
