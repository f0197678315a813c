import type { ComponentChildren, JSX } from 'preact';
import { Yaml } from './text.tsx';

interface Props {
  lines: readonly string[];
  firstLine: number;
  marks: readonly { firstLine: number; lastLine: number; kind: string }[];
}

/** Numbered lines of a suite or a playbook. */
export function Source({ lines, firstLine, marks }: Props): JSX.Element {
  const row = (text: string, index: number): ComponentChildren => {
    const line = firstLine + index;
    const mark = marks.findLast((each) => each.firstLine <= line && line <= each.lastLine);
    return (
      <div key={line} class={`line ${mark?.kind ?? ''}`} data-line={line}>
        <code>
          <Yaml text={text} />
        </code>
      </div>
    );
  };
  return <div class="source">{lines.map(row)}</div>;
}
