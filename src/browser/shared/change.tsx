import type { JSX } from 'preact';
import type { PlaybookChangeView } from '../../report/view/types.ts';
import { Marked } from './text.tsx';

/** The lines of a unified diff. */
export function Diff({ lines }: { lines: readonly string[] }): JSX.Element {
  const row = (line: string): JSX.Element => {
    const text = <Marked text={line.slice(1)} />;
    if (line.startsWith('+')) return <ins>{text}</ins>;
    if (line.startsWith('-')) return <del>{text}</del>;
    return <span>{line.startsWith(' ') ? text : '⋯'}</span>;
  };
  return <pre class="diff">{lines.filter((line, at) => at > 0 || !line.startsWith('@')).map(row)}</pre>;
}

export function PlaybookChange({ change }: { change: PlaybookChangeView }): JSX.Element {
  return (
    <section class="card">
      <p class="card-title">
        <code>{change.file}</code> <span class="dim">{change.summary}</span>
      </p>
      {change.lines.length > 0 && <Diff lines={change.lines} />}
    </section>
  );
}
