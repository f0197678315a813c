import type { JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { ComparisonView } from '../../report/view/types.ts';
import { Tabs } from './controls.tsx';
import { Figures } from './figures.tsx';
import { Image, MarksOn, shapeOf } from './picture.tsx';

const VIEWS = ['Side by side', 'Slider', 'Difference'] as const;
type View = (typeof VIEWS)[number];

// Of the difference of two pictures: a pixel that is black there becomes clear, and any other one red.
const CHANGED_IN_RED = '0 0 0 0 0.9  0 0 0 0 0.1  0 0 0 0 0.25  12 12 12 0 -0.2';

/** A baseline against the screen that was seen. */
export function Comparison({ comparison }: { comparison: ComparisonView }): JSX.Element {
  const { baseline, actual, differences } = comparison;
  const [view, setView] = useState<View>('Side by side');
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (view !== 'Side by side') root.current!.scrollIntoView({ block: 'nearest' });
  }, [view]);
  const marks = { differences };
  return (
    <div class="comparison" ref={root}>
      <Tabs
        isCompact
        label="Comparison"
        tabs={VIEWS.map((id) => ({ id, title: id }))}
        selected={view}
        onSelect={setView}
      />
      {view === 'Side by side' && (
        <Figures
          figures={[
            { caption: 'Baseline', picture: baseline, marks },
            { caption: 'Actual', picture: actual, marks },
          ]}
        />
      )}
      {view === 'Slider' && <Slider comparison={comparison} />}
      {view === 'Difference' && <Difference comparison={comparison} />}
    </div>
  );
}

function Slider({ comparison: { baseline, actual } }: { comparison: ComparisonView }): JSX.Element {
  const [percent, setPercent] = useState(50);
  return (
    <div class="picture slider" style={{ ...shapeOf(actual), '--split': `${percent}%` }}>
      <Image address={actual.address} alt="Actual" />
      <Image address={baseline.address} alt="Baseline" />
      <span class="side">Baseline</span>
      <span class="side">Actual</span>
      <span class="handle" />
      <input
        type="range"
        aria-label="Share of the baseline"
        step="0.5"
        value={percent}
        onInput={({ currentTarget }) => setPercent(currentTarget.valueAsNumber)}
      />
    </div>
  );
}

/** The browser blends the two, since a script may not read the pixels of a file on disk. */
function Difference({ comparison: { baseline, actual, differences } }: { comparison: ComparisonView }): JSX.Element {
  const filter = useId();
  return (
    <div class="picture difference-view" style={shapeOf(actual)}>
      <svg width="0" height="0" aria-hidden="true">
        <filter id={filter} color-interpolation-filters="sRGB">
          <feColorMatrix values={CHANGED_IN_RED} />
        </filter>
      </svg>
      <Image address={actual.address} alt="The actual screen, with what differs from the baseline in red" />
      <div class="blend" style={{ filter: `url(#${filter})` }}>
        <Image address={baseline.address} alt="" />
        <Image address={actual.address} alt="" />
      </div>
      <MarksOn screen={actual} marks={{ differences }} />
    </div>
  );
}
