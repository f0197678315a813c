import type { JSX, CSSProperties } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Point, Region } from '../../core/geometry.ts';
import type { FilmView } from '../../report/view/types.ts';
import { Button } from '../shared/controls.tsx';
import { Image, MarksOn, shapeOf } from '../shared/picture.tsx';
import { StatusIcon, toneOf } from '../shared/status.tsx';
import { Yaml } from '../shared/text.tsx';

const SHOWN_MS = { click: 400, keys: 1200, check: 1000 }; // How long each stays on the picture.
const SPEEDS = [1, 2, 4];
const THUMBNAILS = 10;

const percent = (part: number, whole: number): string => `${(100 * part) / whole}%`;
const seconds = (ms: number): string => (ms / 1000).toFixed(1);

/** Plays an attempt. It starts paused on its last picture. */
export function Film({ film }: { film: FilmView }): JSX.Element {
  const { durationMs } = film;
  const [timeMs, setTime] = useState(durationMs);
  const [wantsToPlay, setWantsToPlay] = useState(false);
  const [speed, setSpeed] = useState(1);
  const isPlaying = wantsToPlay && timeMs < durationMs;
  const root = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => root.current!.scrollIntoView({ block: 'nearest' }), []);
  useEffect(() => {
    if (!isPlaying) return undefined;
    let last = performance.now();
    let request = requestAnimationFrame(function advance() {
      const elapsedMs = performance.now() - last;
      last += elapsedMs;
      setTime((time) => Math.min(durationMs, time + speed * elapsedMs));
      request = requestAnimationFrame(advance);
    });
    return () => cancelAnimationFrame(request);
  }, [isPlaying, speed]);
  const playOrPause = (): void => {
    if (timeMs >= durationMs) setTime(0);
    setWantsToPlay(!isPlaying);
  };
  const seek = (time: number): void => {
    setWantsToPlay(false);
    setTime(time);
  };
  const step = film.steps.findLast(({ startMs }) => startMs <= timeMs);
  return (
    <div class="film card" ref={root}>
      <div class="film-stage">
        <div class="picture" style={shapeOf(film)}>
          <Patches film={film} timeMs={timeMs} />
          <Happenings film={film} timeMs={timeMs} />
        </div>
      </div>
      <div class="toolbar">
        <Button
          icon={isPlaying ? 'pause' : 'play'}
          look="primary"
          label={isPlaying ? 'Pause' : 'Play'}
          repeats
          onPress={playOrPause}
        />
        <span class="duration">{`${seconds(timeMs)} / ${seconds(durationMs)} s`}</span>
        {step && <StatusIcon status={step.status} />}
        <code class="film-step">{step && <Yaml text={step.text} />}</code>
        <Button
          label="Speed"
          repeats
          onPress={() => setSpeed(SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length]!)}
        >{`${speed}×`}</Button>
      </div>
      <Timeline film={film} timeMs={timeMs} onSeek={seek} />
    </div>
  );
}

/** The last whole picture up to a time, and what has been drawn over it since. */
function Patches({ film, timeMs }: { film: FilmView; timeMs: number }): JSX.Element {
  const past = film.patches.filter((patch) => patch.timeMs <= timeMs);
  const isWhole = ({ region }: { region: Region }): boolean =>
    region.width >= film.width && region.height >= film.height;
  // The one before stays underneath, so that nothing flashes while the next is decoded.
  const first = past.findLastIndex((patch, at) => at < past.length - 1 && isWhole(patch));
  return (
    <>
      {past.slice(Math.max(0, first)).map(({ address, region: { x, y, width, height } }) => (
        <Image
          key={address}
          address={address}
          alt=""
          style={{
            left: percent(x, film.width),
            top: percent(y, film.height),
            width: percent(width, film.width),
            height: percent(height, film.height),
          }}
        />
      ))}
    </>
  );
}

/** The pointer, the keys, and the evidence of a check. */
function Happenings({ film, timeMs }: { film: FilmView; timeMs: number }): JSX.Element {
  const isRecent = (event: { timeMs: number }, ms: number): boolean =>
    event.timeMs <= timeMs && timeMs < event.timeMs + ms;
  const pointed = film.inputs.findLast((input) => input.at && input.timeMs <= timeMs);
  const keys = film.inputs.filter(
    (input) => (input.kind === 'type' || input.kind === 'press') && isRecent(input, SHOWN_MS.keys),
  );
  const shownSince = film.patches.findLast((patch) => patch.timeMs <= timeMs)!.timeMs;
  const checks = film.checks.filter((check) => isRecent(check, SHOWN_MS.check) && check.timeMs >= shownSince);
  const clicks = pointed?.kind === 'click' && isRecent(pointed, SHOWN_MS.click) ? [pointed.at!] : [];
  const placeOf = ({ x, y }: Point): CSSProperties => ({
    left: percent(x, film.width),
    top: percent(y, film.height),
  });
  return (
    <>
      <MarksOn screen={film} marks={{ clicks, evidence: checks.flatMap(({ box }) => box ?? []) }} />
      {pointed && (
        <svg class="pointer" viewBox="0 0 16 22" style={placeOf(pointed.at!)} role="img" aria-label="Pointer">
          <path d="M1 1v16l4.2-3.8l3 7l2.8-1.2l-3-6.8h5.8z" />
        </svg>
      )}
      <div class="film-keys">
        {keys.map(({ text }) => (
          <kbd>{text}</kbd>
        ))}
      </div>
    </>
  );
}

function Timeline({
  film,
  timeMs,
  onSeek,
}: {
  film: FilmView;
  timeMs: number;
  onSeek: (timeMs: number) => void;
}): JSX.Element {
  const { durationMs } = film;
  const at = (ms: number): CSSProperties => ({ left: percent(ms, durationMs) });
  const isKeys = ({ kind }: FilmView['inputs'][number]): boolean => kind === 'type' || kind === 'press';
  const lanes = {
    Steps: film.steps.map(({ startMs, endMs, status }) => (
      <span class={`span ${toneOf(status)}`} style={{ ...at(startMs), width: percent(endMs - startMs, durationMs) }} />
    )),
    Pointer: film.inputs
      .filter((input) => !isKeys(input))
      .map((input) => <span class="event accent" style={at(input.timeMs)} />),
    Keys: film.inputs.filter(isKeys).map((input) => <span class="event warn" style={at(input.timeMs)} />),
    Checks: film.checks.map((check) => <span class="event good" style={at(check.timeMs)} />),
  };
  return (
    <div class="timeline">
      <div class="lane-names">
        {Object.keys(lanes).map((name) => (
          <span>{name}</span>
        ))}
      </div>
      <div class="track">
        <div class="thumbnails">
          {Array.from({ length: THUMBNAILS }, (_, index) => (
            <div class="picture" style={shapeOf(film)}>
              <Patches film={film} timeMs={((index + 1 / 2) * durationMs) / THUMBNAILS} />
            </div>
          ))}
        </div>
        {Object.entries(lanes).map(([name, events]) => (
          <div class="lane" data-lane={name}>
            {events}
          </div>
        ))}
        <span class="playhead" style={at(timeMs)} />
        <input
          type="range"
          aria-label="Time"
          max={Math.ceil(durationMs / 100) * 100}
          step="100"
          value={timeMs}
          onInput={({ currentTarget }) => onSeek(Math.min(durationMs, currentTarget.valueAsNumber))}
        />
      </div>
    </div>
  );
}
