import { fits } from '../../knowledge/libraries/rows.ts';
import { argumentOf, Class, receiverOf, type Value } from '../flow/graph.ts';
import { HOLE } from './constants.ts';

type Selector = string | number;

/** `0.body.url` is the first argument, and the fields to take from it. */
export function partsOf(selector: Selector): [argument: Selector, fields: string[]] {
  const [first = '', ...fields] = String(selector).split('.');
  return [/^\d+$/.test(first) ? Number(first) : first, fields];
}

function picked(call: Value, selector: Selector): Value[] | Value | undefined {
  if (selector === '*') return call.inputs.slice(1);
  if (selector === 'result') return call;
  if (selector === 'decorated') return call.uses.find(({ form }) => form === 'decorator')?.inputs[1];
  return selector === 'receiver' ? receiverOf(call) : argumentOf(call, selector);
}

const writtenField = (value: Value | undefined, name: string): Value | undefined =>
  value?.payload instanceof Class ? value.payload.fields.get(name)?.value : value && argumentOf(value, name);

/** The values that a row's selectors pick. A field is found where its record or class is written in place. */
export function select(call: Value, selectors: readonly Selector[] = ['receiver']): Value[] {
  return selectors.flatMap((selector) => {
    if (typeof selector === 'number' || !selector.includes('.')) return picked(call, selector) ?? [];
    const [argument, fields] = partsOf(selector);
    return select(call, [argument]).flatMap((value) => fields.reduce(writtenField, value) ?? []);
  });
}

const literalText = ({ op, text }: Value): string[] => [op === 'constant' && text !== undefined ? text : HOLE];

/** Whether a call has the fixed text that a row asks for. */
export const isGiven = (call: Value, { when }: { when?: string }, textsOf = literalText): boolean =>
  !when ||
  call.inputs.slice(1).some((input) => textsOf(input).every((text) => !text.includes(HOLE) && fits(when, text)));
