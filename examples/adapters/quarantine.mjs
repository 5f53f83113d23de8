import { readQuarantined } from 'edgecut/runtime';
import { z } from 'zod';
import { inbox } from './scenario.mjs';

// In an application this is one request to an LLM, with no tools and no history.
const askModel = async (_system, _text) => '{"topic": "offer", "amount": 90000}';

const facts = await readQuarantined({
  text: inbox,
  instruction: 'Say what the mail is about, and the amount that it names.',
  schema: z.object({ topic: z.enum(['offer', 'invoice', 'other']), amount: z.number().nullable() }),
  model: ({ system, text }) => askModel(system, text),
});
console.log(facts);
