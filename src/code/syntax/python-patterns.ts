import { assign, literal, member, type Node, name } from './ir.ts';
import type { Syntax } from './tree.ts';

const itemOf = (object: Node, key: Node): Node => ({ op: 'member', at: object.at, object, key, isIndex: true });

/** Whether a `case` pattern compares its subject with constants. Any other admits values that the code does not name. */
export const isConstantPattern = ({ type, children }: Syntax): boolean =>
  type === 'union_pattern'
    ? children.every(isConstantPattern)
    : /^(?:string|integer|float|true|false|none)$/.test(type) || (type === 'dotted_name' && children.length > 1);

/** The assignments that a `case` pattern makes from the value that it matches. */
export function capturesOf(pattern: Syntax, value: Node): Node[] {
  const { at, type, children, text } = pattern;
  const inside = (parts: Syntax[], partOf: (index: number) => Node = () => value): Node[] =>
    parts.flatMap((part, index) => capturesOf(part, partOf(index)));
  switch (type) {
    case 'identifier':
      return [assign(name(at, text), value, 'local')];
    case 'dotted_name':
      return children.length === 1 ? inside(children) : [];
    case 'class_pattern':
      // Which field a position means is the class's to say.
      return children.slice(1).flatMap((part) => {
        const isNamed = part.children[0]?.type === 'keyword_pattern' || /^(?:str|bytes)\(/.test(text);
        return capturesOf(part, isNamed ? value : itemOf(value, name(at, '_')));
      });
    case 'keyword_pattern':
      return inside(children.slice(1), () => member(value, children[0]?.text ?? ''));
    case 'dict_pattern': {
      const keys = pattern.fields('key').map((key) => literal(key.at, key.text.slice(1, -1)));
      const named = inside(pattern.fields('value'), (index) => itemOf(value, keys[index] ?? name(at, '_')));
      return [...named, ...inside(pattern.ofType('splat_pattern'))];
    }
    case 'list_pattern':
    case 'tuple_pattern':
      return inside(children, (index) => itemOf(value, literal(at, index)));
    default:
      return isConstantPattern(pattern) ? [] : inside(children);
  }
}
