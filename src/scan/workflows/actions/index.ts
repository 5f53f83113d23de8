import type { KnownAction } from '../../../knowledge/workflows/index.ts';
import type { Agent } from '../agents/agent.ts';
import { AGENTS } from '../agents/index.ts';
import { runUnseenAgent } from '../agents/unseen.ts';
import { downloadArtifact, uploadArtifact } from '../runner/artifacts.ts';
import { locate, WORKSPACE } from '../runner/files.ts';
import { publishes, pushes } from '../runner/outlets.ts';
import { fetchedText } from '../runner/prompt.ts';
import type { Step } from '../runner/state.ts';
import { runScriptStep } from '../shell/step.ts';
import { mapping } from '../syntax/workflow.ts';
import { secretTaint, union } from '../values/taint.ts';
import { taintsOf, UNKNOWN, unknown, withoutSecrets } from '../values/value.ts';
import { runKnownAgent } from './agents.ts';
import { useCache } from './caches.ts';
import { checkout } from './checkout.ts';
import { runGate } from './gates.ts';
import { runGithubScript } from './github-script.ts';

function makeToken(step: Step): void {
  const token = {
    ...unknown([secretTaint('app-token', "the GitHub App's token", step.place.child('uses'))]),
    present: true,
  };
  step.otherOutputs = (name) => (name.includes('token') ? token : UNKNOWN);
}

function signInToCloud(step: Step): void {
  const { job } = step;
  const credential = unknown([secretTaint('cloud-credentials', 'the cloud credentials', step.place.child('uses'))]);
  step.otherOutputs = (name) => (/token|key/.test(name) ? credential : UNKNOWN);
  if (step.action.startsWith('aws')) job.exported.set('AWS_SECRET_ACCESS_KEY', credential);
  else if (step.input('create_credentials_file').text !== 'false')
    job.files.write(`${WORKSPACE}/gha-creds.json`, credential);
}

/** An action that commits the workspace, or publishes a folder of it. */
function pushFiles(step: Step, { kind, inputs = [], namedOnly }: KnownAction): void {
  const { job } = step;
  const paths = inputs
    .flatMap((name) => step.input(name).text.split(/[\s,]+/))
    .flatMap((path) => (path && !path.startsWith('-') ? [locate(path)] : []));
  const taints = (paths.length === 0 && !namedOnly ? [WORKSPACE] : paths).reduce(
    (found, path) => union(found, job.files.toCommit(path)),
    job.committed,
  );
  const name = `the \`${step.action.split('/')[1]}\` step`;
  pushes(step, taints, step.place.child('uses'), name, kind === 'publish' ? 'registry' : 'github');
  passThrough(step);
}

function deployPages(step: Step): void {
  const site = step.job.run.artifacts.get(step.input('artifact_name').text)?.values() ?? [];
  pushes(step, taintsOf(site), step.place.child('uses'), 'the deployment to GitHub Pages', 'pages');
  step.passOn([]);
}

/** An action may publish its inputs, and give them back as outputs. */
function passThrough(step: Step, known?: KnownAction): void {
  const place = step.place.child('uses');
  const files = [...step.inputs]
    .filter(([name]) => /path$|file$/.test(name))
    .map(([, { text }]) => step.job.files.code(locate(text)));
  const given = taintsOf([...step.inputs.values(), ...files]);
  publishes(step, given, place);
  const fetched = known?.kind === 'fetch' ? [fetchedText(step, 'the text fetched from GitHub', place)] : [];
  step.passOn(union(known?.kind === 'secrets' ? given : withoutSecrets(given), fetched));
}

/** An action that runs the script in one of its inputs. */
function runWrapped(step: Step, { inputs = [] }: KnownAction): void {
  const written = mapping(step.node.with);
  const name = Object.keys(written).find((key) => inputs.some((input) => input.toLowerCase() === key.toLowerCase()));
  if (name) runScriptStep(step, String(written[name]), step.place.child('with', name));
}

const HANDLERS: Record<KnownAction['kind'], (step: Step, known: KnownAction) => void> = {
  agent: runKnownAgent,
  cache: useCache,
  checkout,
  'cloud-login': signInToCloud,
  'deploy-pages': deployPages,
  download: downloadArtifact,
  fetch: passThrough,
  gate: runGate,
  'github-script': runGithubScript,
  publish: pushFiles,
  push: pushFiles,
  run: runWrapped,
  secrets: passThrough,
  setup: (step) => step.passOn([]),
  token: makeToken,
  upload: uploadArtifact,
};

const clientOf = ({ action }: Step): Agent | undefined => AGENTS.find(({ actions }) => actions?.test(action));

export const isKnownAction = (step: Step): boolean => !!step.known || !!clientOf(step);

export function runAction(step: Step): void {
  const { known } = step;
  const client = known ? undefined : clientOf(step);
  if (known) HANDLERS[known.kind](step, known);
  else if (client) client.runAction?.(step);
  else if (!runUnseenAgent(step)) passThrough(step);
}
