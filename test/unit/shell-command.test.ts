import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shellCommand } from '../../src/language/shell-command.ts';
import { Variables } from '../../src/language/variables.ts';
import { anyText } from '../support/arbitraries.ts';
import { makeProject } from '../support/project.ts';

const SHELLS = [['dash'], ['bash', '--posix']];
const commandOf = (template, value) => shellCommand(Variables.of([['a', value]]).pieces(template));

/** Each prints the value between angle brackets. */
const PRINTS = [
  "printf '<%s>' ${a}",
  'printf %s "<${a}>"',
  "printf %s '<${a}>'",
  'v=${a}; printf "<%s>" "$v"',
  'printf %s \\<${a}\\>',
  'head -c -1 <<END\n<${a}>\nEND',
  'head -c -1 <<-END\n\t<${a}>\n\tEND',
  "head -c -1 <<END | tr -d '\\001'\n<$(printf '%s\\001' ${a})>\nEND",
];
/** Each leaves what a command prints as it is. */
const WRAPPERS = [
  (inner) => `printf %s "$(${inner}\n)"`,
  (inner) => `w=$( ${inner}\n); printf %s "$w"`,
  (inner) => `w=\`${inner}\n\`; printf %s "$w"`,
  (inner) => `printf %s "\`${inner}\n\`"`,
  (inner) => `( ${inner}\n)`,
  (inner) => `# it's a "remark \${a}\n${inner}`,
  (inner) => `: "it's" 'a "b' a#b \\' $# $((1 << 2)) $\${x:-"}"}; ${inner}`,
  (inner) => `: <<'ONE'\nit's $( " \nONE\n${inner}`,
  (inner) => `: <<TWO\nit's "\${a}\nTWO\n${inner}`,
  (inner) => `case x in x) ${inner}\n;; esac`,
];
const awkward = fc.constantFrom(
  'a  b',
  '*',
  "it's",
  '"',
  '$(touch pwned)',
  '`x`',
  'END',
  '\nEND\n',
  '\\',
  '',
  ')',
  'é€',
);

test('a variable arrives as its exact text in real shells wherever it stands, or the command is refused', () => {
  const project = makeProject({ 'a file': '' });
  let ran = 0;
  const commands = fc.tuple(fc.constantFrom(...PRINTS), fc.uniqueArray(fc.constantFrom(...WRAPPERS), { maxLength: 3 }));
  fc.assert(
    fc.property(commands, fc.oneof(awkward, anyText), ([print, wrappers], any) => {
      const value = Buffer.from(any.replaceAll('\0', '').replaceAll('\x01', '')).toString();
      const template = wrappers.reduce((inner, wrap) => wrap(inner), print);
      const run = (script, [shell, ...flags]) =>
        spawnSync(shell, [...flags, '-c', script], { cwd: project.folder, encoding: 'utf8' }).stdout;
      let command;
      try {
        command = commandOf(template, value);
      } catch (error) {
        return void expect(error.message).toContain('cannot keep its exact text');
      }
      // Some of these are no valid command whatever the variable holds, as with backticks inside backticks.
      const plain = Variables.of([['a', 'plain']]).fill(template);
      for (const shell of SHELLS.filter((each) => run(plain, each) === '<plain>')) {
        expect(run(command, shell), `${shell[0]}: ${template}`).toBe(`<${value}>`);
        ran++;
      }
    }),
    { numRuns: 300 },
  );
  expect([ran > 300, project.has('pwned')]).toEqual([true, false]);
});

test.each([
  ['echo $((${a} + 1))', 'inside $(( ))'],
  ['echo $${x:-${a}}', "inside the shell's own"],
  ["cat <<'END'\n${a}\nEND", 'end mark is quoted'],
  ['cat <<${a}', 'as the end mark'],
  ['echo "C:\\${a}"', 'after a backslash'],
  ["echo $'\\n${a}'", "in or after $'"],
  ['echo `echo \\"${a}\\"`', 'inside backticks'],
  ['echo $(case x in x) echo ${a};; esac)', 'after "case"'],
])('"check" refuses %j with its line', async (shell, place) => {
  const suite = { vars: { a: 'x' }, tests: [{ name: 'one', steps: [{ shell, see: 'Done' }] }] };
  const { exitCode, output } = await makeProject({ 'a.suite.yaml': suite }).cli('check', '.');
  expect([exitCode, output]).toEqual([2, expect.stringMatching(/a\.suite\.yaml:\d+:\d+ +A variable cannot keep/)]);
  expect(output).toContain(place);
});
