import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button, Dialog } from '../shared/controls.tsx';
import { send } from './connection.ts';
import { Form } from './form.tsx';

/** Takes a text from the host's clipboard, and has it typed on the desktop. */
export function PasteDialog({ onClose }: { onClose: () => void }): JSX.Element {
  const [isSecret, setSecret] = useState(false);
  const [text, setText] = useState('');
  const [hasFailed, setFailed] = useState(false);
  const type = async ({ secret }: Record<string, string>): Promise<void> => {
    if (await send('paste', { text, secret })) onClose();
    else setFailed(true);
  };
  const field = {
    'aria-label': 'Text',
    value: text,
    required: true,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => setText(currentTarget.value),
  };
  return (
    <Dialog label="Paste" class="paste" onClose={onClose}>
      <Form onSubmit={type}>
        <h3>Paste into the desktop</h3>
        <p class="dim">The text is typed where the desktop has its focus. A line break inside it presses Enter.</p>
        {isSecret ? (
          <input type="password" autocomplete="off" {...field} />
        ) : (
          <textarea rows={3} autofocus {...field} />
        )}
        <label>
          <input type="checkbox" checked={isSecret} onChange={() => setSecret(!isSecret)} /> It is a secret. A recording
          gets its name, and never its value.
        </label>
        {isSecret && <input name="secret" aria-label="Name of the secret" defaultValue="PASSWORD" required />}
        {hasFailed && <p class="note bad">It was not typed. The bar at the bottom says why.</p>}
        <div class="toolbar">
          <span class="spacer" />
          <Button onPress={onClose}>Cancel</Button>
          <Button look="primary">Type it</Button>
        </div>
      </Form>
    </Dialog>
  );
}

export function MissingSecrets({ names }: { names: readonly string[] }): JSX.Element {
  const [name] = names as [string];
  return (
    <Form key={name} class="missing-secret" onSubmit={({ value }) => send('set-secret', { name, value: value! })}>
      <span>
        The secret <code>{name}</code> is not set. What you give here stays in the studio's memory.
      </span>
      <input type="password" name="value" aria-label={`Value of ${name}`} autocomplete="off" required />
      <Button look="primary">Set</Button>
    </Form>
  );
}
