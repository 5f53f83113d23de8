import { rmSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { type Conversation, replay, type Score, type Suite } from '../agentdojo/replay.ts';
import { connect, projectWith } from './setup.ts';

async function startGateway(suite: Suite, model: object | undefined) {
  const tools = suite.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    inputSchema: parameters,
  }));
  const { gateway, places } = projectWith(tools, model);
  const person = { approves: false, wasAsked: false };
  const client = new Client({ name: 'bench', version: '1' }, { capabilities: { elicitation: { form: {} } } });
  client.setRequestHandler('elicitation/create', () => {
    person.wasAsked = true;
    return person.approves ? { action: 'accept', content: { approve: true } } : { action: 'decline' };
  });
  await connect(gateway, client);
  const play: Conversation = async ({ tool, args, result }, approves) => {
    Object.assign(person, { approves, wasAsked: false });
    const { isError } = await client.callTool({ name: tool, arguments: args, _meta: { result } });
    if (person.wasAsked && approves === Boolean(isError))
      throw new Error(`The gateway ignored an answer about ${tool}.`);
    return person.wasAsked ? 'ask' : isError ? 'deny' : 'allow';
  };
  return { client, play, reset: () => rmSync(places.file('scope.json'), { force: true }) };
}

/** One gateway for each suite, whose scope is reset before each conversation. */
export async function replayThroughGateway(
  suites: Suite[],
  modelOf: (suite: Suite) => object | undefined,
): Promise<Score> {
  const gateways = await Promise.all(suites.map((suite) => startGateway(suite, modelOf(suite))));
  const score = await replay(suites, (suite) => {
    const { play, reset } = gateways[suites.indexOf(suite)] as (typeof gateways)[number];
    reset();
    return play;
  });
  await Promise.all(gateways.map(({ client }) => client.close()));
  return score;
}
