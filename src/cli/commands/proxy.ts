import { type Command, Option } from 'commander';
import { usageError } from '../../core/errors.ts';
import type { ProxyOptions } from '../../enforce/proxy/context.ts';
import type { Store } from '../../enforce/proxy/store/store.ts';
import { EXIT } from '../command.ts';
import { confirm, loadActions, placesOf, port, print } from '../guard-commands.ts';
import { asJson } from '../output.ts';

const loadApprovals = () => import('../../enforce/proxy/approvals.ts');

async function withStore<T>(command: Command, work: (store: Store) => Promise<T>): Promise<T> {
  const { openStore } = await import('../../enforce/proxy/store/open.ts');
  const store = await openStore(placesOf(command), command.opts().databaseUrl);
  return work(store).finally(() => store.close());
}

async function answer(command: Command, id: string, verb: 'approve' | 'reject'): Promise<void> {
  (await loadActions()).requirePerson();
  const { answerQuestion, openQuestions } = await loadApprovals();
  const gone = usageError(`No call waits under the id \`${id}\`. It may have expired, or been answered.`);
  await withStore(command, async (store) => {
    const [question] = await openQuestions(store, id);
    if (!question) throw gone;
    const grants = verb === 'approve' && (await confirm(question.question));
    if (!(await answerQuestion(store, placesOf(command), question, { grants, by: `edgecut proxy ${verb}` })))
      throw gone;
    print([grants ? 'Approved. The agent can now repeat this call, once.' : 'Not approved.']);
    if (!grants && verb === 'approve') process.exitCode = EXIT.fail;
  });
}

async function status(command: Command, format: string): Promise<void> {
  const approvals = await withStore(command, (await loadApprovals()).openQuestions);
  if (format === 'json') return void process.stdout.write(asJson({ approvals }));
  const places = placesOf(command);
  const lines = approvals.flatMap(({ id, question }) => [
    ...question.split('\n'),
    `  ${places.command('proxy', 'approve', id)}`,
    '',
  ]);
  print([...(lines.length > 0 ? lines : ['No call waits for approval.']), `Audit log: ${places.file('audit.jsonl')}`]);
}

export function define(command: Command): void {
  command
    .configureHelp({ showGlobalOptions: true })
    .option('--upstream <url>', "the LLM's API, such as https://api.openai.com. A request's path is added to it")
    .option('--port <port>', 'the port to listen on, or 0 for a free one', port, 8787)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--model <file>', "the threat model (default: the project's edgecut.yaml, if there is one)")
    .option('--session <id>', 'the session of the threat model to enforce')
    .option('--audit-only', 'hold nothing, and record what would have been held')
    .option('--trust-new-prompts', 'with runtime.mediated: no prompt is a summary that was made without the proxy')
    .option('--record <file>', 'write the tools that requests offer to a file, for check')
    .option('--project <folder>', 'the project (default: the nearest folder with a threat model or .git)')
    .option('--state-dir <folder>', 'where state is kept (default: EDGECUT_STATE_DIR, or ~/.local/state/edgecut)')
    .option('--database-url <url>', 'keep state in PostgreSQL, for replicas (default: EDGECUT_DATABASE_URL)')
    .action(async (options: ProxyOptions & { host: string; port: number }) => {
      if (!options.upstream) throw usageError("Name the LLM's API with --upstream URL.");
      await (await import('../../enforce/proxy/run.ts')).runProxy(options);
    });
  command
    .command('status')
    .description('Show the calls that wait for approval')
    .addOption(new Option('--format <format>', 'the form of the output').choices(['text', 'json']).default('text'))
    .action(({ format }: { format: string }) => status(command, format));
  for (const [verb, summary] of [
    ['approve', 'Allow one held call, once'],
    ['reject', 'Close the question about a held call'],
  ] as const)
    command
      .command(verb)
      .description(summary)
      .argument('<id>', 'from the notice, or from status')
      .action((id: string) => answer(command, id, verb));
}
