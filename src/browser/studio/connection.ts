import { useEffect, useState } from 'preact/hooks';
import type { Point } from '../../core/geometry.ts';
import type { Commands, Sight, StudioState } from '../../studio/page/state.ts';

export const SETTINGS = JSON.parse(document.getElementById('settings')!.textContent) as {
  base: string;
  vncPassword: string;
  isRecorder: boolean;
};

async function post<Answer>(path: string, fields: object): Promise<Answer> {
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(fields) };
  return (await fetch(`${SETTINGS.base}/${path}`, request)).json() as Promise<Answer>;
}

/** Resolves to whether it worked. If it did not, the studio's state says why. */
export const send = <Name extends keyof Commands>(name: Name, fields: Commands[Name]): Promise<boolean> =>
  post<{ error?: string }>(`commands/${name}`, fields).then(
    ({ error }) => !error,
    () => false,
  );

export const sightAt = (point: Point): Promise<Sight | undefined> =>
  post<{ sight?: Sight }>('sight', point).then(
    ({ sight }) => sight,
    () => undefined,
  );

/** The state is undefined until the first of it has come. The server sends only the parts that change. */
export function useStudio(): { state: StudioState | undefined; isConnected: boolean } {
  const [state, setState] = useState<StudioState>();
  const [isConnected, setConnected] = useState(true);
  useEffect(() => {
    const events = new EventSource(`${SETTINGS.base}/events`);
    events.onopen = () => setConnected(true);
    events.onerror = () => setConnected(false);
    events.onmessage = ({ data }: MessageEvent<string>) =>
      setState((old) => ({ ...old, ...(JSON.parse(data) as StudioState) }));
    return () => events.close();
  }, []);
  return { state, isConnected };
}
