import type { ComponentChildren, JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { AttemptView, TestView } from '../../report/view/types.ts';
import { PlaybookChange } from '../shared/change.tsx';
import { Button, Tabs } from '../shared/controls.tsx';
import { StatusBadge, StatusIcon, toneOf } from '../shared/status.tsx';
import { FailureCard, Screens, StepList } from '../shared/steps.tsx';
import { Marked } from '../shared/text.tsx';
import { Film } from './film.tsx';
import type { Match, Section } from './search.ts';

/** It opens where `match` says that the search has found something, and brings that into view. */
export function TestDetail({ test, match }: { test: TestView; match: Match }): JSX.Element {
  const [index, setIndex] = useState(match.attempt ?? test.deciding);
  const [chosen, setChosen] = useState(match.section);
  const root = useRef<HTMLElement>(null);
  useLayoutEffect(() => root.current!.querySelector('mark')?.scrollIntoView({ block: 'center' }), []);
  const attempt = test.attempts[index];
  const sections = attempt ? sectionsOf(test, attempt) : new Map<Section, ComponentChildren>();
  const section = chosen && sections.has(chosen) ? chosen : [...sections.keys()][0];
  const attemptTab = ({ title, status }: AttemptView, id: number): { id: number; title: ComponentChildren } => ({
    id,
    title: (
      <>
        <StatusIcon status={status} /> {title} {id === test.deciding && <span class="dim">decides</span>}
      </>
    ),
  });
  return (
    <article class="detail" ref={root}>
      <header>
        <h2>
          <StatusBadge status={test.status} /> <Marked text={test.name} />
        </h2>
        <p class="facts">
          <span>{`${test.file}:${test.line}`}</span>
          <span>{test.duration}</span>
          <span>{test.modelCalls}</span>
          {test.tags.map((tag) => (
            <span class="badge dim">
              <Marked text={tag} />
            </span>
          ))}
          <History test={test} />
        </p>
      </header>
      {test.remark && (
        <p class="note warn">
          <Marked text={test.remark} />
        </p>
      )}
      {test.attempts.length > 1 && (
        <Tabs isCompact label="Attempts" tabs={test.attempts.map(attemptTab)} selected={index} onSelect={setIndex} />
      )}
      {attempt?.failures.map((failure) => (
        <FailureCard failure={failure} />
      ))}
      {section && (
        <Tabs
          label="Sections"
          tabs={[...sections.keys()].map((id) => ({ id, title: id }))}
          selected={section}
          onSelect={setChosen}
        />
      )}
      <div role="tabpanel" key={`${index} ${section}`}>
        {section && sections.get(section)}
      </div>
    </article>
  );
}

function sectionsOf(test: TestView, { failures, film, steps }: AttemptView): Map<Section, ComponentChildren> {
  const shown = failures.filter(({ figures, comparison }) => comparison ?? figures.length > 0);
  const hasValues = [test.variables, test.extracted, test.files].some((each) => Object.keys(each).length > 0);
  const screens = shown.map((failure) => (
    <>
      {shown.length > 1 && (
        <h3>
          <code>{failure.step}</code>
        </h3>
      )}
      <Screens screens={failure} />
    </>
  ));
  const all: [Section, ComponentChildren][] = [
    ['Screens', shown.length > 0 && screens],
    ['Repairs', test.repairs.length > 0 && test.repairs.map((change) => <PlaybookChange change={change} />)],
    ['Steps', steps.length > 0 && <StepList steps={steps} />],
    ['Film', film && <Film film={film} />],
    ['Values', hasValues && <Values test={test} />],
    ['Bug report', test.bugReport && <BugReport markdown={test.bugReport} />],
  ];
  return new Map(all.filter(([, content]) => content));
}

function History({ test: { history, trend } }: { test: TestView }): JSX.Element | null {
  if (history.length === 0) return null;
  return (
    <span class="history" aria-label="History">
      <i>{trend}</i>
      {history.map(({ startedAt, status, duration }) => (
        <span
          class={`run ${toneOf(status)}`}
          role="img"
          title={`${status} in ${duration}, ${new Date(startedAt).toLocaleString()}`}
        />
      ))}
    </span>
  );
}

function Values({ test }: { test: TestView }): JSX.Element {
  const pairs = (values: object): JSX.Element[] =>
    Object.entries(values).map(([name, value]) => <code>{`${name} = ${JSON.stringify(value)}`}</code>);
  const links = test.files.map(({ name, address }) => (
    <a href={address} download>
      {name}
    </a>
  ));
  const groups = Object.entries({
    Variables: pairs(test.variables),
    Extracted: pairs(test.extracted),
    'Saved files': links,
  });
  return (
    <dl class="values">
      {groups
        .filter(([, items]) => items.length > 0)
        .map(([title, items]) => (
          <>
            <dt>{title}</dt>
            <dd>{items}</dd>
          </>
        ))}
    </dl>
  );
}

function BugReport({ markdown }: { markdown: string }): JSX.Element {
  const text = useRef<HTMLPreElement>(null);
  const [isCopied, setCopied] = useState(false);
  const copy = (): void => {
    getSelection()!.selectAllChildren(text.current!);
    // The newer call is refused on a page that is served without HTTPS.
    setCopied(document.execCommand('copy'));
  };
  return (
    <section class="card">
      <p class="card-title">
        Markdown, for a ticket <span class="spacer" />
        <Button icon={isCopied ? 'tick' : 'copy'} onPress={copy}>
          {isCopied ? 'Copied' : 'Copy'}
        </Button>
      </p>
      <pre class="bug" ref={text}>
        {markdown}
      </pre>
    </section>
  );
}
