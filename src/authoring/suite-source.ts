import { isMap, LineCounter, visit, type ParsedNode } from 'yaml';
import { DeskhandError } from '../core/errors.ts';
import { inlineYaml } from '../language/step-text.ts';
import type { Step } from '../language/step.ts';
import type { Hook, Suite } from '../language/suite.ts';
import { parseYaml } from '../language/yaml-tree.ts';
import { endOfNode } from '../playbook/yaml-editor.ts';
import { parseSuiteToExtend, withoutDash } from './suite-file.ts';

/** Names a step in a way that outlasts a change of the lines above it. */
export interface StepAddress {
  test: string;
  hook?: Hook;
  index: number;
}

/** Where an item of a list stands. The offsets leave out a byte order mark. */
export interface Span {
  firstLine: number;
  lastLine: number;
  start: number;
  end: number;
  indent: number;
  isInBrackets: boolean;
}

const BYTE_ORDER_MARK = /^\uFEFF?/;

/** A suite together with its text, for showing and changing one step as its author wrote it. */
export class SuiteSource {
  readonly suite: Suite;
  private readonly body: string;
  private spans: Map<string, Span> | undefined;

  /** It throws for a suite that has a mistake. */
  constructor(
    readonly text: string,
    readonly file: string,
  ) {
    this.suite = parseSuiteToExtend(text, file);
    this.body = text.replace(BYTE_ORDER_MARK, '');
  }

  stepAt(address: StepAddress): Step | undefined {
    return this.listAt(address)[address.index];
  }

  spanAt({ line, column }: { line: number; column: number }): Span | undefined {
    return (this.spans ??= spansIn(this.body)).get(`${line}:${column}`);
  }

  spanOf(address: StepAddress): Span | undefined {
    const step = this.stepAt(address);
    return step && this.spanAt(step.position);
  }

  /** With its comments, and without its dash and its indentation. */
  textOf(address: StepAddress): string | undefined {
    const span = this.spanOf(address);
    return span && this.body.slice(span.start, span.end).replace(new RegExp(`\\r?\\n {0,${span.indent}}`, 'g'), '\n');
  }

  /** The suite with `text` in place of that step, and every other byte as it was. */
  withStep(address: StepAddress, text: string): SuiteSource {
    const span = this.spanOf(address)!;
    const own = withoutDash(text.replaceAll('\r\n', '\n')).trim();
    const fitting = span.isInBrackets && !own.startsWith('{') ? inBraces(own) : own;
    const eol = this.body.includes('\r\n') ? '\r\n' : '\n';
    const written = fitting.replace(/\n(?!\n)/g, `\n${' '.repeat(span.indent)}`).replaceAll('\n', eol);
    const mark = BYTE_ORDER_MARK.exec(this.text)![0];
    const edited = new SuiteSource(
      mark + this.body.slice(0, span.start) + written + this.body.slice(span.end),
      this.file,
    );
    if (own && edited.listAt(address).length === this.listAt(address).length) return edited;
    throw new DeskhandError('BAD_OPTION', 'Write one step here. To add or remove steps, edit the file.');
  }

  private listAt({ test, hook }: StepAddress): readonly Step[] {
    return hook ? this.suite[hook] : (this.suite.tests.find(({ name }) => name === test)?.steps ?? []);
  }
}

/** A text that does not parse is left for the suite's parser, which names the mistake. */
function inBraces(text: string): string {
  const document = parseYaml(text);
  return document.errors.length > 0 ? text : inlineYaml(document.toJS());
}

/** Of every map in a list, by its line and column. */
function spansIn(body: string): Map<string, Span> {
  const lines = new LineCounter();
  const spans = new Map<string, Span>();
  visit(parseYaml(body, lines), {
    Seq(_, list) {
      for (const item of (list.items as ParsedNode[]).filter((each) => isMap(each))) {
        const [start] = item.range;
        const ownEnd = endOfNode(body, item);
        const { line, col } = lines.linePos(start);
        // A comment at the end of its last line is the step's own.
        const end = list.flow ? ownEnd : ownEnd + body.slice(ownEnd).search(/[ \t]*(\r?\n|$)/);
        const lastLine = lines.linePos(end).line;
        spans.set(`${line}:${col}`, {
          firstLine: line,
          lastLine,
          start,
          end,
          indent: col - 1,
          isInBrackets: !!list.flow,
        });
      }
    },
  });
  return spans;
}
