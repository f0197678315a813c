import { describeCheck } from '../../language/step-text.ts';
import { textsOf, type Query } from '../../language/target.ts';
import { cutShort, linesIn, type View } from '../../reader/reader.ts';
import { adviceOnPart } from '../../scene/targets/advice.ts';
import { findLandmarks, LANDMARKS, missingLandmark } from '../../scene/targets/narrow.ts';
import { findSought } from '../../scene/text/queries.ts';
import { findText, objectionToCount, showsText } from '../../scene/text/search.ts';
import type { Context } from '../context.ts';
import { closestTo } from '../step/not-found.ts';

type TextKind = 'see' | 'appears' | 'still' | 'notSee';

/** Says what is on screen in place of a text that a check did not find. */
export async function adviceOnText(
  context: Context,
  seen: View,
  kind: TextKind,
  query: Query,
): Promise<string | undefined> {
  const ofLandmarks = await adviceOnLandmarks(context, seen, kind, query);
  if (ofLandmarks) return ofLandmarks;
  if (query.count) return describeCount(seen, query);
  if (query.is) return undefined;
  const { matches } = await findSought(seen, query, { strictness: 'exact' });
  const isStruck = matches.some(({ struck }) => struck === 'yes');
  if (isStruck && !query.struck && kind !== 'notSee')
    return `It is struck through. If that is meant, write: ${describeCheck({ kind, query: { ...query, struck: true } })}`;
  if (!isStruck && query.struck && matches.length > 0) return 'It is on screen, but not struck through.';
  const denied = matches.find(({ isDenied }) => isDenied);
  const [line] = denied ? await linesIn(seen, denied.box) : [];
  if (line && !context.services.secrets.resemble(line.text))
    return `It follows a negation, in ${JSON.stringify(line.text)}. If that is meant, put the negation in the check too.`;
  const isNarrow = textsOf(query).length > 1 || query.within || query.nth || query.exact;
  if (isNarrow && (await showsText(seen, { text: query.text })))
    return 'It is on screen, but not where or how the check says.';
  return closestTo(context, seen, query.text);
}

/** Says why a text that narrows a check was not found, if one was not. */
export async function adviceOnLandmarks(
  context: Context,
  seen: View,
  kind: TextKind,
  query: Query,
): Promise<string | undefined> {
  const landmarks = await findLandmarks(seen, query, 'exact');
  const key = LANDMARKS.find((each) => landmarks[each]?.length === 0);
  if (!key) return undefined;
  const loose = { ...query, exact: false };
  if (!missingLandmark(loose, await findLandmarks(seen, loose, 'exact')))
    return adviceOnPart(describeCheck({ kind, query: loose }));
  const [cut] = query.row ? await cutShort(seen, query.row) : [];
  if (cut)
    return `The "row" text is cut short to ${JSON.stringify(cut.text)}, which could be another row's. Name the row by what shows.`;
  return `${missingLandmark(query, landmarks)} ${await closestTo(context, seen, query[key] as string)}`;
}

async function describeCount(view: View, query: Query): Promise<string> {
  const found = await findText(view, { ...query, count: undefined });
  const doubt = found.length === query.count ? await objectionToCount(view, query, found) : undefined;
  return doubt ? `There may be more. ${doubt.reason}` : `It counts ${found.length}.`;
}
