import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { FigureView } from '../../report/view/types.ts';
import { Button, Dialog, Tabs } from './controls.tsx';
import { Picture } from './picture.tsx';

/** Screens side by side. A click on one shows it large. */
export function Figures({ figures }: { figures: readonly FigureView[] }): JSX.Element | null {
  const [enlarged, setEnlarged] = useState<number>();
  if (figures.length === 0) return null;
  return (
    <div class="figures">
      {figures.map(({ caption, picture, marks }, index) => (
        <figure key={index}>
          <figcaption>{caption}</figcaption>
          <button type="button" aria-label={`Enlarge: ${caption}`} onClick={() => setEnlarged(index)}>
            <Picture picture={picture} alt={caption} marks={marks} />
          </button>
        </figure>
      ))}
      {enlarged !== undefined && (
        <LargeFigure figures={figures} first={enlarged} onClose={() => setEnlarged(undefined)} />
      )}
    </div>
  );
}

/** The stage keeps its scroll position as the figures are flipped, so that the eye can stay on one place. */
function LargeFigure({
  figures,
  first,
  onClose,
}: {
  figures: readonly FigureView[];
  first: number;
  onClose: () => void;
}): JSX.Element {
  const [shown, setShown] = useState(first);
  const [hasMarks, setHasMarks] = useState(true);
  const [isActualSize, setActualSize] = useState(false);
  const flip = (by: number): void => setShown((index) => (index + by + figures.length) % figures.length);
  const keys: Record<string, () => void> = {
    ArrowRight: () => flip(1),
    ArrowLeft: () => flip(-1),
    m: () => setHasMarks((was) => !was),
    a: () => setActualSize((was) => !was),
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]!();
  };
  const { caption, picture, marks } = figures[shown]!;
  return (
    <Dialog label="Screen" class="large-figure" onClose={onClose} onKeyDown={onKeyDown}>
      <div class="toolbar">
        <Tabs
          isCompact
          label="Screens"
          tabs={figures.map((each, id) => ({ id, title: each.caption }))}
          selected={shown}
          onSelect={setShown}
        />
        <span class="spacer" />
        <Button isPressed={hasMarks} repeats onPress={keys.m}>
          Marks <kbd>m</kbd>
        </Button>
        <Button isPressed={isActualSize} repeats onPress={keys.a}>
          Actual size <kbd>a</kbd>
        </Button>
        <Button icon="close" look="quiet" label="Close" onPress={onClose} />
      </div>
      <div class={`large-stage ${isActualSize ? 'actual-size' : ''}`} onClick={() => flip(1)}>
        <Picture picture={picture} alt={caption} marks={hasMarks ? marks : undefined} />
      </div>
    </Dialog>
  );
}
