import type { Remedy } from '../../../core/model/details.ts';
import type { LlmCall } from '../runner/call.ts';
import { commandText } from './command-text.ts';
import { block, Draft } from './draft.ts';

/** aider has no shell. It runs only a message that is a command, and the tests and linters on what it has written. */
export function restrainAider(call: LlmCall): Remedy | undefined {
  const { step, agent, tools } = call;
  const site = agent === 'aider' ? commandText(call) : undefined;
  if (!site) return undefined;
  const has = (name: RegExp): boolean => tools.some(({ grant }) => name.test(grant.name));
  const [runsMessage, runsChecks] = [has(/in the message/), has(/^the (?:test|lint) command/)];
  let { text } = site;
  if (runsMessage)
    text = text
      .replace(/(?<=\s(?:--message|--msg|-m)(?:[\s\\]+|=))(?=["'$])/, "'Task: '")
      .replace(/(?<=\s)(?:--message-file|-f)[ =](\S+)/, '--message "Task: $(cat $1)"');
  if (runsChecks)
    text = text.replace(/ --auto-(?:test|lint)\b/g, '').replace(/^\S+/, '$& --no-auto-test --no-auto-lint');
  const script = String(step.node.run);
  const draft = new Draft(step.place.document);
  draft.set(step.place.path, {
    run: block(script.slice(0, site.at) + text + script.slice(site.at + site.text.length)),
  });
  const edits = text === site.text ? undefined : draft.edits();
  const summary = [
    runsMessage && 'Start the message with fixed words, so that aider never takes it for a command.',
    runsChecks && 'Stop aider from running the tests and linters on its own edits.',
  ];
  const loses = runsChecks ? 'aider no longer sees whether its edits pass them.' : undefined;
  return edits && { kind: 'escape', summary: summary.filter(Boolean).join(' '), loses, edits };
}
