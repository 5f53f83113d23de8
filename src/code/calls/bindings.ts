import { FIELDS, type Fn, ITEMS, type Value } from '../flow/graph.ts';

/** A function that a call may reach. */
export interface Target {
  call: Value;
  fn: Fn;
  /** It was matched by its name alone. */
  isGuess: boolean;
  /** The call makes an instance, which is `self` inside and the call's value outside. */
  constructs: boolean;
}

/** How an argument reaches a parameter: as it is, under a key of it, or as one of its own fields. */
export interface Binding {
  argument: Value;
  parameter: Value;
  putsUnder?: string;
  takes?: string;
  /** For the rest arguments of a function that just passes them on: the place at which this one joins them. */
  joinsAt?: number;
  /** For such arguments when they are spread: the place of the one, or of the first, that this parameter gets. */
  leavesAt?: number;
  /** For any other spread argument: the item of it that this parameter gets. */
  item?: number;
}

/** The object that becomes `self`, and how many leading arguments that uses up. */
function selfOf({ call, fn, constructs }: Target): [Value | undefined, number] {
  const { first: callee, inputs } = call;
  const isOnObject = callee.op === 'method' || (callee.op === 'load' && callee.form !== 'index');
  const object = isOnObject ? callee.first : undefined;
  const isSuper = [object?.op === 'call' ? object.first : object, callee].some(
    (value) => value?.op === 'global' && value.text === 'super',
  );
  if (isSuper) return [call.fn.self, 0];
  if (constructs || !fn.self) return [undefined, 0];
  // `Base.method(self, …)`
  const isUnbound = fn.module.language === 'python' && fn.style === undefined && object !== inputs[1];
  const passesSelf = inputs[1] === call.fn.self && /^[A-Z]/.test(object?.text ?? '');
  return isUnbound && inputs[1] && passesSelf ? [inputs[1], 1] : [object ?? callee, 0];
}

const isSpreadInto = (value: Value): boolean =>
  value.uses.every((use) =>
    use.op === 'merge'
      ? use.inputs.length === 1 && isSpreadInto(use)
      : use.op === 'call' && use.keys?.[use.inputs.indexOf(value)] === ITEMS,
  );

/** Whether a value is rest arguments that are only ever spread into calls, so that each keeps its place. */
function keepsPlaces(value: Value): boolean {
  if (value.op === 'merge') return value.inputs.length === 1 && keepsPlaces(value.first);
  return value.fn.parameters.some((each) => each.value === value && each.spread === 'items') && isSpreadInto(value);
}

export function bindingsOf(target: Target): Binding[] {
  const { call, fn } = target;
  const { parameters } = fn;
  const [self, skipped] = selfOf(target);
  const bindings: Binding[] = self && fn.self ? [{ argument: self, parameter: fn.self }] : [];
  const rest = parameters.findIndex(({ spread }) => spread === 'items');
  const keywords = parameters.find(({ spread }) => spread === 'fields')?.value;
  let position = 0;
  for (let index = 1 + skipped; index < call.inputs.length; index++) {
    const [argument, key] = [call.inputs[index] as Value, call.keys?.[index]];
    if (key === undefined) {
      const parameter = parameters[rest >= 0 ? Math.min(position, rest) : position];
      const isPlaced = parameter?.spread === 'items' && keepsPlaces(parameter.value) && !call.keys?.includes(ITEMS);
      if (isPlaced) bindings.push({ argument, parameter: parameter.value, joinsAt: position - rest });
      else if (parameter && parameter.spread !== 'fields') bindings.push({ argument, parameter: parameter.value });
      position++;
    } else if (key === ITEMS) {
      const isFirst = call.keys?.indexOf(ITEMS) === index;
      // A function that is passed around may have been given its first arguments elsewhere.
      const [isPlaced, isDirect] = [isFirst && keepsPlaces(argument), isFirst && call.first.text === fn.name];
      for (const [place, { value, spread }] of parameters
        .slice(...(rest >= 0 ? [Math.min(position, rest), rest + 1] : [position]))
        .entries())
        if (spread !== 'fields')
          bindings.push({
            argument,
            parameter: value,
            leavesAt: isPlaced ? place : undefined,
            item: isDirect && !spread ? place : undefined,
          });
    } else if (key === FIELDS) {
      for (const { value, name, spread } of parameters.slice(position)) {
        if (spread === 'fields') bindings.push({ argument, parameter: value });
        else if (!spread && !call.keys?.includes(name)) bindings.push({ argument, parameter: value, takes: name });
      }
    } else {
      const named = parameters.find(({ name, spread }) => name === key && !spread)?.value;
      if (named) bindings.push({ argument, parameter: named });
      else if (keywords) bindings.push({ argument, parameter: keywords, putsUnder: key });
    }
  }
  return bindings;
}

/** Whether a function could take a call's arguments at all. */
export function accepts({ parameters, module }: Fn, call: Value): boolean {
  const keys = call.inputs.slice(1).map((_, index) => call.keys?.[index + 1]);
  if (parameters.some(({ spread }) => spread) || keys.includes(ITEMS) || keys.includes(FIELDS)) return true;
  if (keys.length > parameters.length) return false;
  const needed = module.language === 'python' ? parameters.filter(({ fallbacks }) => fallbacks.length === 0).length : 0;
  return keys.length >= needed && keys.every((key) => key === undefined || parameters.some(({ name }) => name === key));
}
