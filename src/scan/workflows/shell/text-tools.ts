import { posix } from 'node:path';
import type { Command, Handler } from '../runner/command.ts';
import { admitsOnlyWords, matchesPattern } from '../values/compare.ts';
import { union } from '../values/taint.ts';
import {
  concat,
  EMPTY,
  fieldOf,
  HOLE,
  literal,
  mapText,
  type Truth,
  taintsOf,
  UNKNOWN,
  unknown,
  type Value,
} from '../values/value.ts';

const [SPACE, LINE_BREAK] = [literal(' '), literal('\n')];

export const spaced = (words: readonly Value[]): Value =>
  words.length === 1 ? (words[0] as Value) : concat(words.flatMap((word, at) => (at ? [SPACE, word] : [word])));

function echo({ args, print }: Command): true {
  const words = /^-[neE]+$/.test(args.words[0]?.text ?? '') ? args.words.slice(1) : args.words;
  print(words.length === 1 && words[0]?.field ? words[0] : concat([spaced(words), LINE_BREAK]));
  return true;
}

function printf({ args, print }: Command): true {
  const [format = EMPTY, ...values] = args.words.filter(({ text }) => text !== '--');
  if (!format.options) print(spaced([format, ...values]));
  else if (values.length === 1 && values[0]?.field && /^%s(?:\\n)?$/.test(format.text)) print(values[0]);
  else {
    // Line by line, so that each keeps its own taints. The format is used again for as long as there are values.
    do {
      for (const line of format.text.replaceAll('\\n', '\n').split(/(?<=\n)/))
        print(
          concat(
            line
              .split(/%[-\d.]*[sdqb]/)
              .flatMap((piece, at) => [at ? (values.shift() ?? EMPTY) : EMPTY, literal(piece)]),
          ),
        );
    } while (values.length > 0 && /%[-\d.]*[sdqb]/.test(format.text));
  }
  return true;
}

/** The files that it names, or else its standard input. */
function contentOf({ read, input }: Command, files: readonly Value[]): Value {
  return files.length === 0 ? input : concat(files.map((file) => (file.text === '-' ? input : read(file))));
}

function copy(command: Command): undefined {
  const { program, args } = command;
  const content = contentOf(
    command,
    args.operands(program === 'cat' ? [] : program === 'base64' ? ['-w'] : ['-n', '-c', '-d', '-f', '-k', '-t']),
  );
  command.print(program === 'cat' ? content : { text: content.text, taints: content.taints });
}

function tee(command: Command): true {
  for (const file of command.args.operands()) command.write(file, command.input);
  command.print(command.input);
  return true;
}

/** `tr -cd` with letters and digits leaves a word that can still instruct a model, but that no shell takes for code. */
function translate({ args, input, print }: Command): true {
  const keepsWords = /^-(?:cd|dc) (?:\w-\w|\[:(?:alnum|alpha|digit|lower|upper):\]|[_./]|-$)+$/.test(args.text);
  print(
    keepsWords ? unknown(input.taints.filter(({ kind }) => kind !== 'reply')) : mapText(input, (text) => text.trim()),
  );
  return true;
}

function grep(command: Command): Truth {
  const [pattern = EMPTY, ...files] = command.args.operands(['-A', '-B', '-C', '-m']);
  const content = contentOf(command, files);
  const letters = command.args.words.map(({ text }) => /^-(\w+)$/.exec(text)?.[1] ?? '').join('');
  const bare = pattern.text.replace(/^\^|\$$/g, '');
  const isClosed = admitsOnlyWords(
    /[ox]/.test(letters) ? `^${/^[^(]*\|/.test(bare) ? `(${bare})` : bare}$` : pattern.text,
  );
  if (!letters.includes('q'))
    command.print(isClosed || /[cl]/.test(letters) ? UNKNOWN : { text: content.text, taints: content.taints });
  return letters.includes('v') ? undefined : matchesPattern(content, pattern);
}

/** `sed` and `awk`, whose program may itself hold a variable. */
function edit(command: Command): undefined {
  const { args } = command;
  const operands = args.operands(['-e', '-v', '-F']);
  const files = args.flag('-e') ? operands : operands.slice(1);
  const added = taintsOf([...args.values(['-e', '-v']), ...(args.flag('-e') ? [] : operands.slice(0, 1))]);
  if (/(?:^| )-i/.test(args.text)) {
    if (added.length > 0) for (const file of files) command.write(file, unknown(added));
  } else {
    const content = contentOf(command, files);
    command.print({ text: content.text + HOLE, taints: union(content.taints, added) });
  }
}

const FIELD_PATH = /(?<![\w\])$.])(?:\.[a-z_]\w*)+/gi;

function jq(command: Command): undefined {
  const { words } = command.args;
  const given: Value[] = [];
  const operands: Value[] = [];
  for (let at = 0; at < words.length; at++) {
    const word = words[at] as Value;
    const takesTwo = /^--(arg|argjson|rawfile|slurpfile)$/.exec(word.text)?.[1];
    if (takesTwo) {
      at += 2;
      given.push(takesTwo.endsWith('file') ? command.read(words[at] ?? EMPTY) : (words[at] ?? EMPTY));
    } else if (!/^-./.test(word.text)) operands.push(word);
  }
  const [filter = EMPTY, ...files] = operands;
  for (const [, name = ''] of filter.text.matchAll(/(?:\benv|\$ENV)\.(\w+)/g))
    given.push(command.env().get(name) ?? EMPTY);
  const content = contentOf(command, files);
  const paths = content.field ? filter.text.match(FIELD_PATH) : undefined;
  const picked = paths?.map((path) => path.slice(1).split('.').reduce(fieldOf, content)) ?? [content];
  const isPlainPath =
    /^[.\w]+(?: *\/\/ *(?:empty|"\w*"))?$/.test(filter.text) && (content.field || !/[{[]/.test(content.text));
  if (isPlainPath && picked[0]) command.print(picked[0]);
  else if (/(?:^|\|)\s*length\s*$/.test(filter.text)) command.print(UNKNOWN);
  else
    command.print({
      text:
        [filter, ...given]
          .map(({ text }) => text)
          .join(' ')
          .replaceAll('\n', ' ') + HOLE,
      taints: taintsOf([filter, ...given, ...picked]),
    });
}

/** `envsubst`, which fills a template from the environment. */
function substitute({ input, env, print }: Command): true {
  const named = [...env()].filter(([name]) => !input.options || input.text.includes(name)).map(([, value]) => value);
  print({ text: input.text + HOLE, taints: taintsOf([input, ...named]) });
  return true;
}

function printEnvironment({ args, env, print }: Command): true {
  const [name] = args.operands();
  print(name ? (env().get(name.text) ?? UNKNOWN) : unknown(taintsOf(env().values())));
  return true;
}

function move(command: Command): undefined {
  const sources = command.args.operands();
  const target = sources.pop()?.text ?? '';
  for (const source of sources) {
    const intoFolder = /\/$|^\.$/.test(target) || sources.length > 1;
    command.write(intoFolder ? `${target}/${source.text.replace(/.*\//, '')}` : target, command.read(source));
    if (command.program === 'mv') command.step.job.files.remove(command.path(source));
  }
}

function remove({ args, path, step }: Command): undefined {
  for (const file of args.operands()) if (file.text) step.job.files.remove(path(file));
}

function measure({ print }: Command): undefined {
  print(UNKNOWN);
}

function makeTemporary({ print, step }: Command): true {
  const { files } = step.job;
  const path = `/tmp/tmp.${files.written.size}`;
  files.write(path, EMPTY);
  print(literal(path));
  return true;
}

const each = (names: string, handler: Handler): [string, Handler][] => names.split(' ').map((name) => [name, handler]);

export const TEXT_TOOLS = new Map<string, Handler>([
  ...each('echo Write-Output Write-Host', echo),
  ...each('cat head tail cut sort uniq base64 fold tac iconv', copy),
  ...each('grep egrep rg', grep),
  ...each('sed awk gawk', edit),
  ...each('jq yq', jq),
  ...each('env printenv', printEnvironment),
  ...each('cp mv', move),
  ...each(
    'wc date sha256sum shasum md5sum uuidgen openssl seq sleep mkdir touch chmod chown ls stat du which command trap shift',
    measure,
  ),
  ['printf', printf],
  ['pwd', ({ print, path }) => void print(literal(path('.')))],
  ['dirname', ({ args, print }) => void print(mapText(args.operands()[0] ?? UNKNOWN, posix.dirname))],
  ['tee', tee],
  ['tr', translate],
  ['envsubst', substitute],
  ['rm', remove],
  ['mktemp', makeTemporary],
]);
