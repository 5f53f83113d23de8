import { type Value as Node, nameOf, receiverOf } from '../../../code/flow/graph.ts';
import { holds, matchesPattern } from '../values/compare.ts';
import { fromJson } from '../values/expression.ts';
import { isPointer } from '../values/taint.ts';
import {
  concat,
  exact,
  fieldOf,
  fromTruth,
  HOLE,
  listOf,
  literal,
  mapText,
  THROWN,
  truthOf,
  unknown,
  type Value,
} from '../values/value.ts';
import { written } from './names.ts';

const SAME_AS_ARGUMENT =
  /^(?:str|String|Set|set|list|tuple|Path|dedent|stringify|dumps|load|safe_load|abspath|from|urlopen|btoa|b64encode)$/;
const SAME_AS_RECEIVER = /^(?:[lr]?strip|trim|toString|resolve|read|encode|decode|json|text|catch|finally)$/;

interface Operands {
  of(node: Node | undefined): Value;
  args(): Value[];
  /** The call's result as the taint engine has it. */
  opaque(): Value;
}

/** What the common functions of Python and JavaScript make of known text. Undefined for any other call. */
export function libraryCall(call: Node, { of, args, opaque }: Operands): Value | undefined {
  const [name, object] = [nameOf(call.first), receiverOf(call)];

  const self = (): Value => of(object);
  const first = (): Value => of(call.inputs[1]);
  const isOnModule =
    !object ||
    /^(?:JSON|json|yaml|os|(?:os\.)?path|pathlib|textwrap|shlex|Array|Buffer|base64|.*request)$/.test(written(object));
  if (isOnModule && /^(?:join|resolve)$/.test(name))
    return concat(args().flatMap((part, at) => (at ? [literal('/'), part] : [part])));
  if (isOnModule && /^(?:parse|loads)$/.test(name)) return fromJson(first());
  if (isOnModule && call.inputs[1] && (SAME_AS_ARGUMENT.test(name) || name === 'split')) return first();
  if (/^(?:bool|Boolean)$/.test(name)) return fromTruth(truthOf(first()));
  if (/^(?:int|Number|parseInt)$/.test(name)) return unknown(first().taints.filter(isPointer));
  if (/^(?:tmpdir|gettempdir|mkd?s?temp(?:Sync)?)$/.test(name)) return literal('/tmp/made');
  if (/^(?:cwd|getcwd)$/.test(name)) return literal('.');
  if (!object) return undefined;
  if (SAME_AS_RECEIVER.test(name) && self() !== THROWN) return self();
  if (/^(?:includes|has|startsWith|endsWith)$/.test(name))
    return fromTruth(holds(self(), first(), name === 'startsWith' || name === 'endsWith' ? name : 'includes'));
  if (name === 'filter' && call.inputs[1]?.text === 'Boolean') return self();
  if (name === 'test')
    return fromTruth(
      matchesPattern(
        first(),
        mapText(self(), (text) => text.replace(/^\/|\/\w*$/g, '')),
      ),
    );
  if (/^(?:lower|toLowerCase)$/.test(name)) return mapText(self(), (text) => text.toLowerCase());
  if (/^(?:upper|toUpperCase)$/.test(name)) return mapText(self(), (text) => text.toUpperCase());
  if (name === 'get' && self().field && exact(first())) return fieldOf(self(), first().text);
  if (name === 'split' && exact(self()) !== undefined)
    return listOf(
      self()
        .text.split(exact(first()) || /\s+/)
        .map(literal),
    );
  if (/^(?:join|format|replace)$/.test(name))
    return { text: [self(), ...args()].map(({ text }) => text).join(' ') + HOLE, taints: opaque().taints };
  return undefined;
}
