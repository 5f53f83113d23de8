// Writes ONNX's protocol buffers by hand. The numbers are those of the fields in onnx.proto.
const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >> 7)]);
const number = (field, value) => [field << 3, ...varint(value)];
const bytes = (field, ...parts) => {
  const content = parts.flatMap((part) => (typeof part === 'string' ? [...Buffer.from(part)] : part));
  return [...varint((field << 3) | 2), ...varint(content.length), ...content];
};
const [FLOAT, INT64] = [1, 7];
const port = (field, name, type) => bytes(field, bytes(1, name), bytes(2, bytes(1, number(1, type))));

const WORDS = ['[UNK]', '[CLS]', '[SEP]', 'moo'];
/** By word: what it says for each label. The highest in the window counts, and only with both end marks is it safe. */
const LOGITS = [-9, -9, 3, -9, -9, -3, -9, 6];
const MODEL = [
  ...number(1, 8),
  ...bytes(8, number(2, 13)),
  ...bytes(
    7,
    bytes(1, bytes(1, 'table'), bytes(1, 'input_ids'), bytes(2, 'each'), bytes(4, 'Gather')),
    bytes(
      1,
      bytes(1, 'each'),
      bytes(2, 'logits'),
      bytes(4, 'ReduceMax'),
      bytes(5, bytes(1, 'axes'), number(8, 1), [...varint(20 << 3), 7]),
    ),
    bytes(2, 'tiny'),
    bytes(
      5,
      number(1, 4),
      number(1, 2),
      number(2, FLOAT),
      bytes(8, 'table'),
      bytes(9, [...new Uint8Array(Float32Array.from(LOGITS).buffer)]),
    ),
    port(11, 'input_ids', INT64),
    port(11, 'attention_mask', INT64),
    port(12, 'logits', FLOAT),
  ),
];

/** The files of a real, tiny classifier, which takes the word "moo" for an attack and reads 16 tokens at a time. */
export const tinyClassifier = (labels = ['SAFE', 'INJECTION'], config = {}) => ({
  'config.json': JSON.stringify({ id2label: { ...labels }, max_position_embeddings: 16, ...config }),
  'tokenizer_config.json': '{}',
  'tokenizer.json': JSON.stringify({
    added_tokens: [],
    normalizer: null,
    decoder: null,
    pre_tokenizer: { type: 'BertPreTokenizer' },
    post_processor: { type: 'BertProcessing', cls: ['[CLS]', 1], sep: ['[SEP]', 2] },
    model: {
      type: 'WordPiece',
      unk_token: '[UNK]',
      continuing_subword_prefix: '##',
      vocab: Object.fromEntries(WORDS.map((word, id) => [word, id])),
    },
  }),
  'onnx/model.onnx': Buffer.from(MODEL),
});
