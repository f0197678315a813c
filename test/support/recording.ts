import { onTestFinished } from 'vitest';
import { addressesOf, connectViewer } from '../../bench/lib/viewer.ts';

/** Starts `deskhand record`, with a person at its viewer. `command` is a button of its page. */
export async function startRecording(project, ...args) {
  const child = project.start('record', ...args, '--json');
  const { vnc, studio } = await addressesOf(child);
  const viewer = await connectViewer(vnc);
  onTestFinished(() => viewer.close());
  const interrupt = () => child.kill('SIGINT');
  const finish = () => (interrupt(), child);
  const { origin, searchParams } = new URL(studio);
  const command = (name, fields) =>
    fetch(`${origin}/t/${searchParams.get('token')}/commands/${name}`, {
      method: 'POST',
      headers: { origin, 'content-type': 'application/json' },
      body: JSON.stringify(fields),
    });
  return { viewer, child, command, finish, interrupt };
}
