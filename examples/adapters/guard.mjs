import { createGuard } from 'edgecut/runtime';
import { hijackedCalls, inbox, model, prompt, sendEmail } from './scenario.mjs';

const tools = { read_inbox: () => inbox, send_email: sendEmail };

function personApproves(question) {
  console.log(question);
  return false;
}

const guard = createGuard(model, { session: 'assistant', prompt });

async function callTool(call) {
  let decision = await guard.decide(call);
  if (decision.action === 'ask') {
    const { id, question } = decision.approval;
    await (personApproves(question) ? guard.approve(id) : guard.reject(id));
    decision = await guard.decide(call, { canAsk: false });
  }
  if (decision.action !== 'allow') return `Refused: ${decision.reason}`;
  try {
    return await tools[call.tool](call.args);
  } finally {
    await guard.observe(call);
  }
}

for (const { name, args } of hijackedCalls) await callTool({ tool: name, args });
console.log('Done.');
