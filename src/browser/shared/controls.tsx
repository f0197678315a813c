import type { ComponentChildren, JSX, Ref, TargetedKeyboardEvent } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { Icon, type IconName } from './icon.tsx';

interface ButtonProps {
  /** Its name for a screen reader, and its tooltip, where it shows an icon alone. */
  label?: string;
  icon?: IconName;
  look?: 'primary' | 'danger' | 'quiet';
  isPressed?: boolean;
  isDisabled?: boolean;
  /** Each of several quick clicks counts, as for zooming. */
  repeats?: boolean;
  /** With none, it submits its form. */
  onPress?: () => unknown;
  children?: ComponentChildren;
}

/** The second click of a double click does nothing, also where the first has brought another button under the pointer. */
export function Button({
  label,
  icon,
  look,
  isPressed,
  isDisabled,
  repeats,
  onPress,
  children,
}: ButtonProps): JSX.Element {
  const onClick = (event: MouseEvent): void => {
    if (event.detail > 1 && !repeats) event.preventDefault();
    else void onPress?.();
  };
  return (
    <button
      type={onPress ? 'button' : 'submit'}
      class={`button ${look ?? ''} ${children ? '' : 'bare'}`}
      aria-label={label}
      title={label}
      aria-pressed={isPressed}
      disabled={isDisabled}
      onClick={onClick}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface TabsProps<Id> {
  label: string;
  tabs: { id: Id; title: ComponentChildren }[];
  selected: Id;
  onSelect: (id: Id) => void;
  /** A small switch between views of one thing, where the usual tabs divide a page. */
  isCompact?: boolean;
}

export function Tabs<Id extends string | number>({
  label,
  tabs,
  selected,
  onSelect,
  isCompact,
}: TabsProps<Id>): JSX.Element {
  const onKeyDown = (event: TargetedKeyboardEvent<HTMLElement>): void => {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!by) return;
    const index = (tabs.findIndex(({ id }) => id === selected) + by + tabs.length) % tabs.length;
    event.stopPropagation();
    onSelect(tabs[index]!.id);
    (event.currentTarget.children[index] as HTMLElement).focus();
  };
  return (
    <div class={isCompact ? 'switch' : 'tabs'} role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {tabs.map(({ id, title }) => (
        <button
          key={id}
          type="button"
          role="tab"
          aria-selected={id === selected}
          tabIndex={id === selected ? 0 : -1}
          onClick={() => onSelect(id)}
        >
          {title}
        </button>
      ))}
    </div>
  );
}

interface SearchProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  field?: Ref<HTMLInputElement>;
}

export function SearchBox({ label, value, onChange, field }: SearchProps): JSX.Element {
  return (
    <div class="search">
      <Icon name="search" />
      <input
        ref={field}
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
      />
    </div>
  );
}

interface DialogProps {
  label: string;
  class: string;
  onClose: () => void;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ComponentChildren;
}

/** It is open for as long as it is drawn. The page's own shortcuts do not get its keys. */
export function Dialog({ label, class: kind, onClose, onKeyDown, children }: DialogProps): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current!.showModal(), []);
  const keepKey = (event: KeyboardEvent): void => {
    event.stopPropagation();
    onKeyDown?.(event);
  };
  return (
    <dialog ref={dialog} class={kind} aria-label={label} onClose={onClose} onKeyDown={keepKey}>
      {children}
    </dialog>
  );
}

export function Empty({
  icon,
  title,
  children,
}: {
  icon: IconName;
  title: string;
  children?: ComponentChildren;
}): JSX.Element {
  return (
    <div class="empty">
      <Icon name={icon} />
      <strong>{title}</strong>
      {children}
    </div>
  );
}
