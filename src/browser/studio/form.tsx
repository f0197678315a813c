import type { ComponentChildren, JSX, TargetedKeyboardEvent } from 'preact';
import { useRef } from 'preact/hooks';

interface Props {
  class?: string;
  /** Gets the values of the named fields. If it resolves to true, they are emptied. */
  onSubmit: (values: Record<string, string>) => Promise<unknown>;
  children: ComponentChildren;
}

/** It is not sent again while it is being answered. Ctrl-Enter sends it from a text area too. */
export function Form({ class: kind = '', onSubmit, children }: Props): JSX.Element {
  const isSending = useRef(false);
  const submit = async (form: HTMLFormElement): Promise<void> => {
    if (isSending.current) return;
    isSending.current = true;
    if ((await onSubmit(Object.fromEntries(new FormData(form)) as Record<string, string>)) === true) form.reset();
    isSending.current = false;
  };
  const onKeyDown = (event: TargetedKeyboardEvent<HTMLFormElement>): void => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) event.currentTarget.requestSubmit();
  };
  return (
    <form
      class={`form ${kind}`}
      onKeyDown={onKeyDown}
      onSubmit={(event) => (event.preventDefault(), void submit(event.currentTarget))}
    >
      {children}
    </form>
  );
}

export function StepEditor({
  label,
  text,
  onChange,
}: {
  label: string;
  text: string;
  onChange: (text: string) => void;
}): JSX.Element {
  return (
    <textarea
      aria-label={label}
      rows={Math.max(2, text.split('\n').length)}
      spellcheck={false}
      value={text}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
}
