import { isAboutStranger, PERMISSION_OF_STRANGER } from '../events/stranger.ts';
import { downloadArtifacts } from '../runner/artifacts.ts';
import { type Command, storeCredential } from '../runner/command.ts';
import { WORKSPACE } from '../runner/files.ts';
import { callLlm } from '../runner/llm.ts';
import { proposes, publishes, pushes } from '../runner/outlets.ts';
import { fetchedText } from '../runner/prompt.ts';
import type { Job } from '../runner/state.ts';
import { type Mapping, mapping } from '../syntax/workflow.ts';
import { asPointer, isPointer, isSecret, isText, type Taint, union } from '../values/taint.ts';
import { EMPTY, literal, type Truth, taintsOf, UNKNOWN, unknown, type Value, withoutSecrets } from '../values/value.ts';

const TEXT_FIELDS = /title|body|comments|reviews|files|commits|message|name|patch/i;

/** What a command sends: its arguments, its input and the files that they name. */
export function sentBy({ args, input, read }: Command): Value[] {
  const files = [
    ...args
      .values(['--body-file', '-F', '--input', '--notes-file', '-T', '--upload-file'])
      .flatMap(({ text }) => (text.includes('=') ? [] : text)),
    ...args.words.flatMap(({ text }) => /^(?:[\w[\]-]+=)?@(.+)$/.exec(text)?.[1] ?? []),
  ];
  return [...args.words, input, ...files.filter((name) => name !== '-').map(read)];
}

function printFetched({ args, step, place, print, program }: Command, what: string): undefined {
  const wanted = program === 'gh' ? (args.value('--jq', '-q') ?? args.value('--json'))?.text : undefined;
  const taint = fetchedText(step, what, place);
  const isPlain =
    wanted && /^[\w.,[\] ]*\w(?:\[\])?$/.test(wanted) && !TEXT_FIELDS.test(wanted.replace(/labels?\b.*?name/g, ''));
  print(unknown([isPlain ? asPointer(taint) : taint]));
}

/** A request to GitHub's API, through `gh api` or `curl`. */
export function callApi(command: Command, route: Value): Truth {
  const { args, step, place, print } = command;
  if (/\/(?:collaborators|members|memberships)\//.test(route.text) && isAboutStranger(route)) {
    const isLevel = route.text.includes('/permission');
    print(isLevel ? PERMISSION_OF_STRANGER : literal(args.text.includes('http_code') ? '404' : ''));
    return isLevel || (command.program !== 'gh' && !/(?:^| )(?:-\w*f|--fail)/.test(args.text));
  }
  const sent = taintsOf(sentBy(command));
  const method = args.value('-X', '--method', '--request')?.text.toUpperCase();
  const isQuery = route.text.endsWith('graphql') && !args.text.includes('mutation');
  const hasBody = args.flag(
    '-F',
    '--field',
    '--raw-field',
    '--input',
    '-d',
    '--data',
    '--json',
    ...(command.program === 'gh' ? ['-f'] : []),
  );
  if (method === 'GET' || isQuery || (!method && !hasBody)) {
    const isThread = /issues|pulls?\b|comments|discussions?|compare\/|\/logs|pullRequest|\.(?:diff|patch)$/i.test(
      isQuery ? args.text : route.text,
    );
    if (isThread || route.taints.some(isPointer)) return printFetched(command, 'the text fetched from GitHub');
  } else if (/\/(?:contents|git|merges?)\b/.test(route.text))
    pushes(step, sent, place, "the write through GitHub's API");
  else publishes(step, sent, place);
  print(UNKNOWN);
  return undefined;
}

const pullRequestFiles = ({ step, place }: Command): Taint => fetchedText(step, "the pull request's files", place);

export function gh(command: Command): Truth {
  const { args, step, place, print } = command;
  const { files } = step.job;
  const operands = args.operands(
    '-R --repo -H --header -X --method -f -F --jq -q --notes-file --title -t --notes -n --target'.split(' '),
  );
  const [group = '', verb = ''] = operands.map(({ text }) => text);
  if (group === 'api') return callApi(command, operands[1] ?? EMPTY);
  if (group === 'models' && verb === 'run') {
    print(callLlm(step, { agent: 'model', place, site: command.source, prompt: [...args.words, command.input] }));
  } else if (group === 'auth' && verb === 'login') {
    storeCredential(command, '~/.config/gh/hosts.yml');
  } else if (group === 'pr' && verb === 'checkout') {
    files.append(command.path('.'), unknown([pullRequestFiles(command)]));
  } else if (group === 'run' && verb === 'download') {
    downloadArtifacts(
      step,
      args.value('-n', '--name')?.text,
      command.path(args.value('-D', '--dir') ?? '.'),
      true,
      place,
    );
  } else if (group === 'search' || (/^(?:issue|pr|run|discussion)$/.test(group) && /^(?:view|list|diff)$/.test(verb))) {
    if (group === 'run' && !args.flag('--log', '--log-failed')) print(UNKNOWN);
    else printFetched(command, `the output of gh ${group} ${verb}`);
  } else {
    const assets = group === 'release' && /^(?:create|upload)$/.test(verb) ? operands.slice(3) : [];
    pushes(step, taintsOf(assets.map((asset) => files.code(command.path(asset)))), place, 'the release');
    publishes(step, taintsOf(sentBy(command)), place);
    print(UNKNOWN);
  }
  return undefined;
}

const MERGES = /\bpr merge|auto[_-]?merge|pulls\.merge|\/merges?\b|gh workflow run|dispatches|createWorkflowDispatch/i;

export const merges = ({ uses, run, with: inputs }: Mapping): boolean =>
  MERGES.test(`${uses} ${String(run).replace(/^\s*#.*/gm, '')} ${mapping(inputs).script}`);

/** Whether a step of the run may merge a branch, or start a workflow on it, with no person between. */
export const mayMerge = ({ run, workflow }: Job): boolean =>
  [...run.workflow.jobs.values(), ...workflow.jobs.values()].some(({ steps }) =>
    steps.some(({ node }) => merges(node)),
  );

/**
 * A push of a branch that is new for this run, from a job with no LLM and no secret, in a workflow that merges nothing.
 * What the job's own token pushes starts no workflow, so the branch does nothing until a person merges it.
 */
function isProposal({ source, step: { job, env } }: Command): boolean {
  const token = env.get('GH_TOKEN') ?? env.get('GITHUB_TOKEN');
  return (
    /^git push origin "HEAD:refs\/heads\/[\w/-]+\$GITHUB_RUN_ID(?:-\$\w+)*"$/.test(source) &&
    !job.pushesWith &&
    !/secrets\b(?!\.GITHUB_TOKEN)/.test(JSON.stringify(job.node)) &&
    !token?.taints.some((taint) => isSecret(taint) && !taint.isJobToken) &&
    !job.run.calls.some(({ step }) => step.job === job) &&
    !mayMerge(job)
  );
}

export function git(command: Command): undefined {
  const { args, step, place, print, path } = command;
  const { job } = step;
  const [verb, ...operands] = args.operands(['-c', '-C', '-m', '-am', '-b', '-B', '--message', '-F']);
  const here = path(args.value('-C') ?? '.');
  const tracked = (): readonly Taint[] => withoutSecrets(job.files.projectCode(here).taints);
  const commit = (taints: readonly Taint[]): void => {
    job.committed = union(job.committed, withoutSecrets(taints));
  };
  const namesFork = (): boolean =>
    /\bpull\//.test(args.text) || taintsOf(operands).some((taint) => isText(taint) || isPointer(taint));
  let printed = UNKNOWN;
  switch (verb?.text) {
    case 'add':
      for (const target of operands.length > 0 ? operands.map(path) : [here]) commit(job.files.toCommit(target));
      break;
    case 'commit':
      if (args.flag('-a', '-am', '--all')) commit(job.files.toCommit(here));
      for (const target of operands) commit(job.files.taintsAt(path(target)));
      break;
    case 'apply':
    case 'am': {
      if (args.flag('--check', '--stat')) break;
      const patch = unknown(taintsOf([command.input, ...operands.map(command.read)]));
      job.files.append(here, patch);
      if (verb.text === 'am' || args.flag('--index', '--cached', '--3way')) commit(patch.taints);
      break;
    }
    case 'push':
      if (isProposal(command)) proposes(step, job.committed, place);
      else pushes(step, job.committed, place, 'the `git push` step');
      break;
    case 'remote':
    case 'config': {
      const secrets = taintsOf(operands).filter(isSecret);
      if (secrets.length > 0 && !args.flag('--global')) job.files.append(`${here}/.git/config`, unknown(secrets));
      if (/--unset.*extraheader/.test(args.text)) job.files.remove(`${here}/.git/config`);
      job.pushesWith ??= secrets.find(({ isJobToken }) => !isJobToken);
      break;
    }
    case 'clone': {
      const [url = EMPTY, folder] = operands.slice(
        Math.max(
          0,
          operands.findIndex(({ text }) => text.includes('://')),
        ),
      );
      storeCredential(command, `${folder?.text ?? url.text.replace(/.*\/|\.git$/g, '')}/.git/config`);
      break;
    }
    case 'rev-parse':
      if (args.flag('--show-toplevel')) printed = literal(WORKSPACE);
      break;
    case 'fetch':
      if (namesFork()) job.fetched = union(job.fetched, [pullRequestFiles(command)]);
      break;
    case 'checkout':
    case 'switch':
    case 'merge':
    case 'pull':
    case 'reset':
      if (operands.length > 0 && (job.fetched.length > 0 || namesFork()))
        job.files.append(here, unknown([pullRequestFiles(command)]));
      break;
    case 'diff':
    case 'log':
    case 'show':
    case 'format-patch':
      printed = args.flag('--quiet', '--shortstat') ? EMPTY : unknown(union(tracked(), job.fetched));
  }
  print(printed);
}
