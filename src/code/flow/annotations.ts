import { type Node, name } from '../syntax/ir.ts';

const CLOSED =
  /^(?:int|float|bool|complex|Decimal|UUID\d?|date|datetime|time|timedelta|None|(?:Strict|Positive|NonNegative)(?:Int|Float|Bool))$/;
const PLAIN =
  /^(?:str|bytes|object|Any|dict|list|set|tuple|Dict|List|Set|Tuple|Callable|Record|Array|Map|Promise|Self|T)$/;

export interface Annotation {
  /** The classes that it names, those of a container's items too. */
  types: Node[];
  /** The calls in `Annotated[…]`. */
  extras: Node[];
  isClosed: boolean;
  /** It admits text and numbers, and no object. */
  isPlain: boolean;
  /** It admits a string or any value, beside its classes. */
  admitsText?: boolean;
}

const lastName = (node: Node): string =>
  node.op === 'name' ? node.name : node.op === 'member' && node.key.op === 'literal' ? String(node.key.value) : '';

function read(node: Node, into: Annotation): void {
  if (node.op === 'literal') {
    if (typeof node.value === 'string' && /^\w+$/.test(node.value)) read(name(node.at, node.value), into);
    else if (node.value !== null) into.isClosed = false;
  } else if (node.op === 'either') for (const part of node.parts) read(part, into);
  else if (node.op === 'list') for (const { value } of node.items) read(value, into);
  else if (node.op === 'call' && node.callee.op === 'member' && lastName(node.callee) === 'pipe') {
    read(node.callee.object, into);
    for (const { value } of node.items) read(value, into);
  } else if (node.op === 'call' && lastName(node.callee) === 'constr') {
    read(name(node.at, 'str'), into);
    into.extras.push(node);
  } else if (node.op === 'member' && node.isIndex) readGeneric(node.object, node.key, into);
  else if (!CLOSED.test(lastName(node))) {
    into.isClosed = false;
    into.isPlain &&= /^(?:str|bytes)$/.test(lastName(node));
    if (lastName(node) && !PLAIN.test(lastName(node))) into.types.push(node);
    else into.admitsText = true;
  }
}

function readGeneric(generic: Node, argument: Node, into: Annotation): void {
  const named = lastName(generic);
  if (/^(?:[dD]ict|Mapping)$/.test(named)) into.isPlain = false;
  if (named === 'Annotated' && argument.op === 'list') {
    const [type, ...extras] = argument.items.map(({ value }) => value);
    if (type) read(type, into);
    into.extras.push(...extras);
  } else if (named === 'Callable') Object.assign(into, { isClosed: false, isPlain: false });
  else if (
    /^(?:Optional|Union|[lL]ist|[sS]et|[tT]uple|[dD]ict|Sequence|Iterable|Mapping|[tT]ype|ClassVar|Mapped)$/.test(named)
  )
    read(argument, into);
  else if (named !== 'Literal') read(generic, into);
}

export function readAnnotation(node: Node | undefined): Annotation {
  const annotation: Annotation = { types: [], extras: [], isClosed: node !== undefined, isPlain: node !== undefined };
  if (node) read(node, annotation);
  return annotation;
}
