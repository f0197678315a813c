import { SETTINGS } from './connection.ts';

interface NoVnc extends EventTarget {
  disconnect(): void;
}
type NoVncClass = new (target: Element, url: string, options: { credentials: { password: string } }) => NoVnc;

const RECONNECT_MS = 500;

/** Shows the live desktop in `target`, scaled to fit it, whichever desktop the studio has. Returns how to stop. */
export function showDesktopIn(target: Element): () => void {
  const { base, vncPassword: password } = SETTINGS;
  let viewer: NoVnc | undefined;
  let isWanted = true;
  const connect = async (): Promise<void> => {
    const { default: Viewer } = (await import(`${base}/novnc/core/rfb.js`)) as { default: NoVncClass };
    if (!isWanted) return;
    viewer = Object.assign(new Viewer(target, `ws://${location.host}${base}/vnc`, { credentials: { password } }), {
      scaleViewport: true,
      background: 'transparent',
    });
    viewer.addEventListener('disconnect', () => {
      viewer = undefined;
      setTimeout(() => void connect(), RECONNECT_MS);
    });
  };
  void connect();
  return () => {
    isWanted = false;
    viewer?.disconnect();
  };
}
