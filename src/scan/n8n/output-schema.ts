import { isRecord } from '../../core/collections.ts';
import { isClassifier } from './apps.ts';
import { jsonOf, list, type Node, partsOf, reachable, record, textOf } from './workflow.ts';

type Schema = Record<string, unknown>;

const MAX_DEPTH = 32;
const mapValues = (object: unknown, change: (value: unknown) => unknown): Schema =>
  Object.fromEntries(Object.entries(record(object)).map(([key, value]) => [key, change(value)]));

function fromExample(example: unknown, depth = 0): Schema {
  if (depth > MAX_DEPTH || example === undefined) return {};
  if (Array.isArray(example))
    return {
      type: 'array',
      items: { anyOf: [example[0], ...example.slice(1)].map((item) => fromExample(item, depth + 1)) },
    };
  if (isRecord(example))
    return { type: 'object', properties: mapValues(example, (value) => fromExample(value, depth + 1)) };
  return { type: example === null ? 'null' : typeof example };
}

/** The part of a schema that n8n enforces. Its validator drops the properties that an object does not list. */
function enforced(schema: unknown, depth = 0): Schema {
  if (depth > MAX_DEPTH) return {};
  const { type, properties, items, anyOf, oneOf, format, additionalProperties, patternProperties, ...rest } =
    record(schema);
  const inner = (value: unknown): Schema => enforced(value, depth + 1);
  const choices = list(anyOf ?? oneOf);
  if (type === 'object') {
    const isSealed = isRecord(properties) && !additionalProperties && !patternProperties;
    return { type, properties: mapValues(properties, inner), additionalProperties: !isSealed };
  }
  if (type === 'array') return { type, items: inner(items) };
  if (choices.length > 0) return { anyOf: choices.map(inner) };
  if (Array.isArray(rest.enum)) return { enum: rest.enum };
  if ('const' in rest) return { const: rest.const };
  return type === undefined ? {} : { type, ...(typeof format === 'string' && { format }) };
}

function statedSchema({ parameters, version, app }: Node): unknown {
  if (app === 'outputParserStructured' && version < 1.2) return jsonOf(parameters.jsonSchema);
  const kind = textOf(parameters.schemaType) || (app === 'informationExtractor' ? 'fromAttributes' : 'fromJson');
  if (kind === 'manual') return jsonOf(parameters.inputSchema);
  if (kind === 'fromJson') return fromExample(jsonOf(parameters.jsonSchemaExample));
  const attributes = list(record(parameters.attributes).attributes).map(record);
  const typeOf = (type: unknown): Schema => ({ type: type === 'number' || type === 'boolean' ? type : 'string' });
  return {
    type: 'object',
    properties: Object.fromEntries(attributes.map(({ name, type }) => [textOf(name), typeOf(type)])),
  };
}

/** The schema that a model's answer must meet, if n8n checks it against one. */
export function outputSchemaOf(node: Node): Schema | undefined {
  const { app, parameters } = node;
  // All that leaves a classifier is the number of a branch.
  if (isClassifier(node)) return { type: 'integer' };
  if (app === 'informationExtractor') return enforced(statedSchema(node));
  const usesParser = parameters.hasOutputParser === true || node.version < 1.3;
  if (!usesParser || record(parameters.options).returnIntermediateSteps === true) return undefined;
  const parsers = reachable([node], (each) => partsOf(each, 'ai_outputParser'));
  const parser = [...parsers].find((each) => each.app === 'outputParserStructured');
  return parser && enforced(statedSchema(parser));
}
