import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { TestStatus } from '../../report/view/types.ts';
import { Icon } from './icon.tsx';
import { StatusIcon } from './status.tsx';
import { Marked } from './text.tsx';

interface GroupProps {
  file: string;
  /** What stands at the end of its row. */
  end?: ComponentChildren;
  /** With this, a click on its name chooses the file, and only its arrow folds it. */
  onSelect?: () => void;
  isSelected?: boolean;
  /** It shows its tests, whatever was folded before. */
  holdsSelection: boolean;
  children: ComponentChildren;
}

/** A suite and its tests. */
export function TreeGroup({ file, end, onSelect, isSelected, holdsSelection, children }: GroupProps): JSX.Element {
  const [isOpen, setOpen] = useState(true);
  useEffect(() => void (holdsSelection && setOpen(true)), [holdsSelection]);
  const fold = (): void => setOpen(!isOpen);
  return (
    <li>
      <div class="tree-row group" aria-current={isSelected}>
        <button type="button" class="fold" aria-expanded={isOpen} aria-label={`Tests of ${file}`} onClick={fold}>
          <Icon name="chevron" />
        </button>
        <button type="button" class="tree-name" title={file} onClick={onSelect ?? fold}>
          <span>
            <Marked text={file} />
          </span>
        </button>
        {end}
      </div>
      {isOpen && <ul>{children}</ul>}
    </li>
  );
}

interface TestProps {
  name: string;
  status?: TestStatus;
  isSelected: boolean;
  onSelect: () => void;
  /** A second line. */
  detail?: string;
  end?: ComponentChildren;
}

export function TreeTest({ name, status, isSelected, onSelect, detail, end }: TestProps): JSX.Element {
  const row = useRef<HTMLLIElement>(null);
  useEffect(() => void (isSelected && row.current!.scrollIntoView({ block: 'nearest' })), [isSelected]);
  return (
    <li ref={row} class="tree-row test" aria-current={isSelected} data-status={status}>
      <StatusIcon status={status} />
      <button type="button" class="tree-name" title={name} onClick={onSelect}>
        <span>
          <Marked text={name} />
        </span>
        {detail && (
          <small>
            <Marked text={detail} />
          </small>
        )}
      </button>
      {end}
    </li>
  );
}
