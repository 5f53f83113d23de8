import {
  type Arm,
  assign,
  block,
  type ClassNode,
  choice,
  exported,
  type FunctionNode,
  guardIn,
  type Item,
  literal,
  member,
  type Node,
  name,
  type Parameter,
} from './ir.ts';
import { loweringWith } from './lowering.ts';
import { computedSpecifier, lowerExportList, lowerImport, unquoted } from './script-modules.ts';
import type { Syntax } from './tree.ts';

const { all, field, lowerOr, optional } = loweringWith(lower);

function keyOf(node: Syntax | undefined, parent: Syntax): Node {
  return node?.type === 'computed_property_name' ? lowerOr(node.children[0], node) : literal(parent.at, unquoted(node));
}

function item(node: Syntax): Item {
  const isSpread = node.type === 'spread_element' || node.type === 'rest_pattern';
  return isSpread ? { value: lowerOr(node.children[0], node), spread: 'items' } : { value: lower(node) };
}

function entry(node: Syntax): Item {
  if (node.type.startsWith('pair')) return { key: keyOf(node.field('key'), node), value: field(node, 'value') };
  if (node.type === 'method_definition') return { key: keyOf(node.field('name'), node), value: lowerFunction(node) };
  const { value, spread } = item(node);
  return spread ? { value, spread: 'fields' } : { key: literal(node.at, (node.field('left') ?? node).text), value };
}

/** The class that an annotation names. Other types say nothing about behaviour. */
function typeOf(node: Syntax, role = 'type'): Node | undefined {
  const named = /^:\s*(?:Promise<)?([A-Z]\w*)\s*(?:[<>|]|$)/.exec(node.field(role)?.text ?? '')?.[1];
  return named ? name(node.at, named) : undefined;
}

function parameter(node: Syntax): Parameter {
  const { value, spread } = item(node.field('pattern') ?? node);
  return { target: value, spread, fallback: optional(node.field('value')), type: typeOf(node) };
}

const ACCESSOR = /^(?:(?:static|public|private|protected) )*([gs]et) [^\s(<]/;

function lowerFunction(node: Syntax, decorators: Node[] = []): FunctionNode {
  const body = node.field('body');
  const declared = node.field('parameters')?.children ?? node.fields('parameter');
  // `constructor(private db: Db)` also sets a field.
  const properties = declared
    .filter(({ text }) => /^(private|public|protected|readonly)\s/.test(text))
    .map((property) => {
      const text = property.field('pattern')?.text ?? '';
      return assign(member(name(property.at, 'this'), text), name(property.at, text), 'update');
    });
  const statements: Node[] =
    body?.type === 'statement_block' ? hoisted(body) : [{ op: 'return', at: node.at, value: lowerOr(body, node) }];
  const accessor = node.type === 'method_definition' ? ACCESSOR.exec(node.text.slice(0, 40))?.[1] : undefined;
  return {
    op: 'function',
    at: node.at,
    name: node.field('name')?.text,
    parameters: declared.map(parameter),
    body: [...properties, ...statements],
    decorators,
    isArrow: node.type === 'arrow_function',
    returns: typeOf(node, 'return_type'),
    isGetter: accessor === 'get',
    isSetter: accessor === 'set',
  };
}

function lowerClass(node: Syntax): ClassNode {
  const members: ClassNode['members'] = [];
  let decorators: Node[] = [];
  for (const child of node.field('body')?.children ?? []) {
    const key = unquoted(child.field('name'));
    if (child.type === 'method_definition') members.push({ name: key, value: lowerFunction(child, decorators) });
    if (child.type === 'public_field_definition') {
      members.push({ name: key, value: optional(child.field('value')), type: typeOf(child) });
    }
    decorators = child.type === 'decorator' ? [...decorators, lower(child)] : [];
  }
  const bases = all(node.ofType('class_heritage')[0]?.ofType('extends_clause')[0]?.fields('value') ?? []);
  return {
    op: 'class',
    at: node.at,
    name: node.field('name')?.text ?? '',
    bases,
    members,
    decorators: all(node.ofType('decorator')),
  };
}

const isHoisted = (node: Syntax): boolean =>
  /^import_statement$|function_declaration$/.test((node.field('declaration') ?? node).type);

const hoisted = ({ children }: Syntax): Node[] =>
  all([...children.filter(isHoisted), ...children.filter((child) => !isHoisted(child))]);

/** A block that has the names of its `let` and `const` to itself. */
function scope(node: Syntax, parts: Node[]): Node {
  const declarators = node.ofType('lexical_declaration').flatMap(({ children }) => children);
  if (declarators.length === 0) return block(node.at, parts);
  return { op: 'block', at: node.at, parts, scoped: declarators.map((each) => field(each, 'name')) };
}

function lowerEach(node: Syntax): Node {
  const target = field(node, 'left');
  const scoped = /^for\s*(?:await\s*)?\(\s*(?:const|let)\b/.test(node.text.slice(0, 30)) ? [target] : undefined;
  return { op: 'each', at: node.at, target, over: field(node, 'right'), body: field(node, 'body'), scoped };
}

function lowerExport(node: Syntax): Node {
  const declared = node.field('declaration') ?? node.field('value');
  if (!declared) return lowerExportList(node);
  declared.children = [...declared.children, ...node.ofType('decorator')];
  const isDefault = /^export\s+default\b/.test(node.text);
  return isDefault ? assign(name(node.at, exported('default')), lower(declared), 'declare') : lower(declared);
}

/** What `createRequire` gives is named like the real one. */
const REQUIRE = /^(?:_*require|(?:node|cjs|local)Require)$/;

function lowerCall(node: Syntax): Node {
  const callee = node.field('function') ?? node.field('constructor');
  const list = node.field('arguments');
  const [first] = list?.children ?? [];
  const isImport = callee?.type === 'import' || (callee?.type === 'identifier' && REQUIRE.test(callee.text));
  if (isImport && (!first || first.type === 'string')) return { op: 'import', at: node.at, from: unquoted(first) };
  if (isImport && first) {
    // A path that is worked out at run time is given to a call, and is an import too.
    const loading: Node = { op: 'call', at: node.at, callee: name(node.at, 'import'), items: [item(first)] };
    return block(node.at, [loading, { op: 'import', at: node.at, from: computedSpecifier(first.text) }]);
  }
  const isTagged = list?.type === 'template_string';
  const items = isTagged ? [{ value: lower(list) }] : (list?.children.map(item) ?? []);
  return { op: 'call', at: node.at, callee: lowerOr(callee, node), items, isTagged };
}

function lowerBinary(node: Syntax): Node {
  const operator = node.field('operator')?.text.replace(/(?<=[+|?&])=$/, '');
  const [at, parts] = [node.at, [field(node, 'left'), field(node, 'right')]];
  if (operator === '&&') return { op: 'block', at, parts, operator: 'and' };
  if (operator === '||' || operator === '??') {
    const [left, right] = parts as [Node, Node];
    return left.op === 'name'
      ? choice(left, operator === '??' ? `${left.name} != null` : left.name, left, right)
      : { op: 'either', at, parts, operator: 'or' };
  }
  return { op: operator === '+' ? 'join' : 'other', at, parts, operator: operator?.replace(/(?<=[=!]=)=/, '') };
}

function lowerMarkup(node: Syntax): Node {
  const tag = node.field('open_tag') ?? node;
  const named = tag.field('name');
  const items = tag.fields('attribute').map(({ type, children: [first, value], at }): Item => {
    if (type !== 'jsx_attribute') return { value: lowerOr(first?.children[0], tag), spread: 'fields' };
    return { key: literal(at, first?.text ?? ''), value: value ? lower(value) : literal(at, true) };
  });
  const inside = node === tag ? [] : node.children.filter(({ role }) => !role).map(item);
  if (inside.length > 0)
    items.push({ key: literal(node.at, 'children'), value: { op: 'list', at: node.at, items: inside } });
  const isComponent = named && /^[A-Z]|\./.test(named.text);
  const parts = [isComponent ? lower(named) : literal(node.at, named?.text ?? '')];
  return { op: 'markup', at: node.at, parts: [...parts, { op: 'record', at: node.at, items }] };
}

function lowerLoop(node: Syntax): Node {
  const repeated = [field(node, 'condition'), field(node, 'body'), field(node, 'increment')];
  return scope(node, [field(node, 'initializer'), { op: 'while', at: node.at, parts: repeated }]);
}

function lowerIf(node: Syntax): Node {
  const test = node.field('condition')?.children[0];
  const label = /^===?$/.test(test?.field('operator')?.text ?? '') ? optional(test?.field('right')) : undefined;
  const arms: Arm[] = [{ label, body: field(node, 'consequence') }, { body: field(node, 'alternative') }];
  return { op: 'branch', at: node.at, test: lowerOr(test, node), guard: guardIn(test?.text), arms };
}

function endsInJump({ children }: Syntax): boolean {
  const last = children.at(-1);
  return last?.type === 'statement_block'
    ? endsInJump(last)
    : /^(?:break|return|throw|continue)_/.test(last?.type ?? '');
}

function lowerSwitch(node: Syntax): Node {
  const arms = (node.field('body')?.children ?? []).map((arm, index, cases) => ({
    label: optional(arm.field('value')),
    body: block(arm.at, all(arm.fields('body'))),
    isFallenInto: index > 0 && !endsInJump(cases[index - 1] as Syntax),
  }));
  return { op: 'branch', at: node.at, test: field(node, 'value'), arms, isSwitch: true };
}

function lowerEnum(node: Syntax): Node {
  const items = (node.field('body')?.ofType('enum_assignment') ?? []).map((constant) => ({
    key: keyOf(constant.field('name'), constant),
    value: field(constant, 'value'),
  }));
  return assign(field(node, 'name'), { op: 'record', at: node.at, items }, 'declare');
}

/** Its members stay variables of the file, and it is a record of those that it exports. */
function lowerNamespace(node: Syntax): Node {
  const { at } = node;
  const declared = (node.field('body')?.ofType('export_statement') ?? []).flatMap((each) => each.fields('declaration'));
  const names = declared
    .flatMap((each) => [each, ...each.ofType('variable_declarator')])
    .flatMap((each) => each.fields('name'));
  const items = names.map(({ text }) => ({ key: literal(at, text), value: name(at, text) }));
  return block(at, [
    ...hoisted(node.field('body') ?? node),
    assign(field(node, 'name'), { op: 'record', at, items }, 'declare'),
  ]);
}

const holdsValues = (node: Node | undefined): boolean =>
  node?.op === 'list' || (node?.op === 'name' && /^(?:params|values|bindings)$/.test(node.name));

/** A query and its values are returned as a pair, in which each keeps its place. */
const returned = (node: Node): Node =>
  node.op === 'list' && node.items.length === 2 && holdsValues(node.items[1]?.value)
    ? { ...node, isTuple: true }
    : node;

function lower(node: Syntax): Node {
  const { at, children } = node;
  switch (node.type) {
    case 'identifier':
    case 'shorthand_property_identifier':
    case 'shorthand_property_identifier_pattern':
    case 'this':
    case 'super':
      return name(at, node.text);
    case 'string':
      return literal(at, node.text.slice(1, -1));
    case 'regex':
    case 'string_fragment':
    case 'escape_sequence':
      return literal(at, node.text);
    case 'template_string':
      return { op: 'join', at, parts: [literal(at, ''), ...all(children)] };
    case 'number':
      return literal(at, Number(node.text));
    case 'true':
    case 'false':
      return literal(at, node.type === 'true');
    case 'null':
    case 'undefined':
    case 'type_annotation':
      return literal(at, null);
    case 'member_expression':
      return member(field(node, 'object'), node.field('property')?.text ?? '', node.field('property')?.at);
    case 'subscript_expression':
      return { op: 'member', at, object: field(node, 'object'), key: field(node, 'index'), isIndex: true };
    case 'call_expression':
    case 'new_expression':
      return lowerCall(node);
    case 'array':
    case 'array_pattern':
      return { op: 'list', at, items: children.map(item) };
    case 'object':
    case 'object_pattern':
      return { op: 'record', at, items: children.map(entry) };
    case 'assignment_pattern':
    case 'object_assignment_pattern':
      return { op: 'either', at, parts: [field(node, 'left'), field(node, 'right')] };
    case 'binary_expression':
      return lowerBinary(node);
    case 'unary_expression': {
      const operator = node.field('operator')?.text.replace('!', 'not');
      return { op: 'other', at, parts: [field(node, 'argument')], operator };
    }
    case 'jsx_element':
    case 'jsx_self_closing_element':
      return lowerMarkup(node);
    case 'for_statement':
    case 'while_statement':
    case 'do_statement':
      return lowerLoop(node);
    case 'try_statement':
      return { op: 'try', at, parts: [field(node, 'body'), ...all(node.fields('handler')), field(node, 'finalizer')] };
    case 'throw_statement':
      return { op: 'raise', at, parts: all(children) };
    case 'break_statement':
      return { op: 'break', at, parts: [] };
    case 'continue_statement':
      return { op: 'continue', at, parts: [] };
    case 'ternary_expression':
      return choice(
        field(node, 'condition'),
        node.field('condition')?.text,
        field(node, 'consequence'),
        field(node, 'alternative'),
      );
    case 'arrow_function':
    case 'function_expression':
    case 'generator_function':
      return lowerFunction(node);
    case 'function_declaration':
    case 'generator_function_declaration':
      return assign(field(node, 'name'), lowerFunction(node), 'declare');
    case 'class':
      return lowerClass(node);
    case 'class_declaration':
    case 'abstract_class_declaration':
      return assign(name(at, node.field('name')?.text ?? ''), lowerClass(node), 'declare');
    case 'enum_declaration':
      return lowerEnum(node);
    case 'internal_module':
      return lowerNamespace(node);
    case 'import_statement':
      return lowerImport(node);
    case 'export_statement':
      return lowerExport(node);
    case 'variable_declarator': {
      const type = node.field('value') ? undefined : typeOf(node);
      return assign(field(node, 'name'), type ? { op: 'typed', at, type } : field(node, 'value'), 'declare');
    }
    case 'assignment_expression':
      return assign(field(node, 'left'), field(node, 'right'), 'update');
    case 'augmented_assignment_expression':
      return assign(field(node, 'left'), lowerBinary(node), 'update');
    case 'return_statement':
    case 'yield_expression':
      return {
        op: node.type === 'yield_expression' ? 'yield' : 'return',
        at,
        value: returned(lowerOr(children[0], node)),
      };
    case 'if_statement':
      return lowerIf(node);
    case 'switch_statement':
      return lowerSwitch(node);
    case 'catch_clause':
      return { op: 'branch', at, test: literal(at, null), arms: [{ body: field(node, 'body') }] };
    case 'for_in_statement':
      return lowerEach(node);
    case 'type_assertion':
      return lowerOr(children.at(-1), node);
    case 'as_expression':
    case 'satisfies_expression':
    case 'non_null_expression':
    case 'instantiation_expression':
    case 'await_expression':
    case 'parenthesized_expression':
    case 'expression_statement':
    case 'template_substitution':
    case 'jsx_expression':
    case 'else_clause':
    case 'finally_clause':
    case 'decorator':
      return lowerOr(children[0], node);
    case 'module':
      return block(at, hoisted(node));
    case 'statement_block':
      return scope(node, hoisted(node));
    case 'lexical_declaration':
    case 'variable_declaration':
    case 'sequence_expression':
      return block(at, all(children));
    default:
      return { op: 'other', at, parts: all(children) };
  }
}

export const lowerScript = (root: Syntax): Node => lower(root);
