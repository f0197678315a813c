import { hasCode } from '../../core/errors.ts';
import { whole } from '../../core/geometry.ts';
import { errorOfPage } from '../../scene/page/error-page.ts';
import type { Context } from '../context.ts';
import { requireNoCrash } from '../screen/crash.ts';

/** A step that fails because the app is broken says so first. It throws for a crash, and rewords for an error page. */
export async function leadWithCause(context: Context, error: unknown): Promise<void> {
  const { services, scope } = context;
  const { screen } = services.desktop;
  if (
    !hasCode(error, 'TARGET_NOT_FOUND', 'TARGET_AMBIGUOUS', 'CHECK_FAILED', 'NO_PROOF', 'VALUE_UNREADABLE', 'REFUSED')
  )
    return;
  if (!screen.alive || scope.progress.signal.aborted) return;
  await requireNoCrash(context);
  const frame = screen.last;
  const bounds = scope.suite.window.region ?? whole(frame);
  const said = await errorOfPage({ frame, bounds, reader: services.reader, progress: scope.progress });
  if (said && !error.message.includes(said) && !services.secrets.resemble(said))
    error.message = `The screen shows an error page: ${JSON.stringify(said)}.\n${error.message}`;
}
