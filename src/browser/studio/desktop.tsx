import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Point, Size } from '../../core/geometry.ts';
import type { Sight, StudioState } from '../../studio/page/state.ts';
import { Button, Empty } from '../shared/controls.tsx';
import { MarksOn, shapeOf } from '../shared/picture.tsx';
import { send, sightAt } from './connection.ts';
import { MissingSecrets, PasteDialog } from './paste.tsx';
import { showDesktopIn } from './viewer.ts';

/** The next click on the desktop chooses a place, and is not sent to it. */
export interface Pointing {
  prompt: string;
  onPick(point: Point): unknown;
}

const REST_MS = 400; // The pointer rests this long before the screen under it is read.
const ZOOMS = [25, 50, 75, 100, 150, 200, 300];

interface Props {
  state: StudioState;
  pointing: Pointing | undefined;
  onPointingEnd: () => void;
}

export function Desktop({ state, pointing, onPointingEnd }: Props): JSX.Element {
  const { size, missingSecrets } = state.desktop;
  const { lockedBy } = state.status;
  /** In percent. With none, the desktop fits its space. */
  const [zoom, setZoom] = useState<number>();
  const [sight, setSight] = useState<Sight>();
  const [isPasting, setPasting] = useState(false);
  const stage = useRef<HTMLDivElement>(null);
  const zoomNow = (): number => zoom ?? (100 * stage.current!.querySelector('.screen')!.clientWidth) / size!.width;
  useEscape(pointing && onPointingEnd);
  return (
    <section class="desktop" aria-label="Desktop">
      <div class="toolbar">
        <Button icon="desktop" isDisabled={!!lockedBy} onPress={() => send('open', {})}>
          New desktop
        </Button>
        <Button icon="paste" isDisabled={!size || !!lockedBy} onPress={() => setPasting(true)}>
          Paste
        </Button>
        <span class="sight">
          {sight && (
            <>
              <span class="dim">{sight.kind}:</span> <code>{sight.target}</code>
            </>
          )}
        </span>
        <Button
          icon="minus"
          look="quiet"
          label="Zoom out"
          repeats
          isDisabled={!size}
          onPress={() => setZoom(ZOOMS.findLast((each) => each < zoomNow() - 1) ?? zoom)}
        />
        <Button look="quiet" label="Fit the desktop to its space" isDisabled={!size} onPress={() => setZoom(undefined)}>
          {zoom ? `${zoom}%` : 'Fit'}
        </Button>
        <Button
          icon="plus"
          look="quiet"
          label="Zoom in"
          repeats
          isDisabled={!size}
          onPress={() => setZoom(ZOOMS.find((each) => each > zoomNow() + 1) ?? zoom)}
        />
      </div>
      {missingSecrets.length > 0 && <MissingSecrets names={missingSecrets} />}
      <div class="stage" ref={stage}>
        {size ? (
          <Screen
            size={size}
            zoom={zoom}
            sight={sight}
            onSight={setSight}
            onPick={pointing && ((point) => (onPointingEnd(), pointing.onPick(point)))}
          />
        ) : (
          <Empty icon={lockedBy ? 'running' : 'desktop'} title={lockedBy ? `${lockedBy}…` : 'No desktop is running'}>
            {!lockedBy && 'One starts when you run a test or record.'}
          </Empty>
        )}
      </div>
      {size && (pointing ?? lockedBy) && (
        <p class="stage-banner">
          {pointing ? (
            <>
              {pointing.prompt} <kbd>Esc</kbd> cancels.
            </>
          ) : (
            `${lockedBy}. The desktop takes no input.`
          )}
        </p>
      )}
      {isPasting && <PasteDialog onClose={() => setPasting(false)} />}
    </section>
  );
}

/** The viewer keeps its keys to itself, so Escape is taken on its way there. */
function useEscape(action: (() => void) | undefined): void {
  useLayoutEffect(() => {
    const onKeyDown = (event: KeyboardEvent): void => {
      if (event.key !== 'Escape' || !action) return;
      event.stopPropagation();
      action();
    };
    addEventListener('keydown', onKeyDown, true);
    return () => removeEventListener('keydown', onKeyDown, true);
  }, [action]);
}

interface ScreenProps {
  size: Size;
  zoom: number | undefined;
  sight: Sight | undefined;
  onSight: (sight?: Sight) => void;
  onPick?: (point: Point) => unknown;
}

function Screen({ size, zoom, sight, onSight, onPick }: ScreenProps): JSX.Element {
  const holder = useRef<HTMLDivElement>(null);
  const resting = useRef<number | undefined>(undefined);
  const asked = useRef(Promise.resolve());
  useEffect(() => showDesktopIn(holder.current!), []);
  const pointOf = ({ clientX, clientY }: MouseEvent): Point => {
    const { left, top, width } = holder.current!.getBoundingClientRect();
    const onScreen = (px: number): number => Math.max(0, Math.round((px * size.width) / width));
    return { x: onScreen(clientX - left), y: onScreen(clientY - top) };
  };
  const forgetSight = (): void => {
    clearTimeout(resting.current);
    resting.current = undefined;
    onSight();
  };
  const lookSoon = (event: MouseEvent): void => {
    forgetSight();
    if (event.buttons) return;
    const point = pointOf(event);
    const look = async (): Promise<void> => {
      const seen = resting.current === timer ? await sightAt(point) : undefined;
      if (resting.current === timer) onSight(seen);
    };
    const timer = setTimeout(() => (asked.current = asked.current.then(look)), REST_MS);
    resting.current = timer;
  };
  // The second click of a double click must not reach the app, so the cover stays until that can no longer come.
  const [isCovered, setCovered] = useState(false);
  const pick = (event: MouseEvent): void => {
    if (!onPick) return;
    setCovered(true);
    setTimeout(() => setCovered(false), REST_MS);
    void onPick(pointOf(event));
  };
  // The viewer keeps these events to itself, so they are taken on their way to it.
  return (
    <div
      class="screen"
      style={{ ...shapeOf(size), width: zoom && `${(zoom * size.width) / 100}px` }}
      onMouseMoveCapture={lookSoon}
      onMouseDownCapture={forgetSight}
      onWheelCapture={forgetSight}
      onKeyDownCapture={forgetSight}
      onMouseLeave={forgetSight}
    >
      <div class="viewer" ref={holder} />
      {sight && <MarksOn screen={size} marks={{ differences: [sight.box] }} />}
      {(onPick ?? isCovered) && <div class="picker" onClick={pick} />}
    </div>
  );
}
