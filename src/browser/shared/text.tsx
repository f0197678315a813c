import { createContext, type ComponentChildren, type JSX } from 'preact';
import { useContext } from 'preact/hooks';

/** What the page is being searched for. */
export const Sought = createContext<RegExp | undefined>(undefined);

/** It ignores letter case and the amount of space, and has one group, so that a text can be split by it. */
export function patternFor(query: string): RegExp | undefined {
  const words = query.split(/\s+/).filter(Boolean);
  const literal = words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  return words.length > 0 ? new RegExp(`(${literal.join('\\s+')})`, 'i') : undefined;
}

/** A text, with what is being searched for marked in it. */
export function Marked({ text }: { text: string }): JSX.Element {
  const sought = useContext(Sought);
  return <>{sought ? text.split(sought).map((part, at) => (at % 2 ? <mark>{part}</mark> : part)) : text}</>;
}

// A comment, a quoted text, a variable, and a key. It only colours, so it need not be a parser.
const TOKENS =
  /((?<=^|\s)#.*)|("(?:[^"\\]|\\.)*"|(?<!\w)'[^']*')|(\$\{[^}]*\})|((?<=^\s*|- |[{,] ?)[A-Za-z][\w-]*(?=:(?:\s|$)))/g;
const TOKEN_CLASSES = ['comment', 'quoted', 'variable', 'key'];

/** One line of YAML, in colours. A line that holds what is being searched for shows that instead. */
export function Yaml({ text }: { text: string }): JSX.Element {
  if (useContext(Sought)?.test(text)) return <Marked text={text} />;
  const parts: ComponentChildren[] = [];
  let done = 0;
  for (const { index, 0: token, ...groups } of text.matchAll(TOKENS)) {
    const kind = TOKEN_CLASSES.find((_, at) => groups[at + 1] !== undefined);
    parts.push(text.slice(done, index), <span class={`yaml-${kind}`}>{token}</span>);
    done = index + token.length;
  }
  return <>{[...parts, text.slice(done)]}</>;
}
