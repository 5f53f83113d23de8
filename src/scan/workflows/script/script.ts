import type { LanguageName } from '../../../code/languages.ts';
import type { ScriptRun } from '../runner/script-run.ts';
import type { Step } from '../runner/state.ts';
import type { Place } from '../syntax/place.ts';
import type { Reference } from '../syntax/repository.ts';
import type { Taint } from '../values/taint.ts';
import type { Value } from '../values/value.ts';

/** Python or JavaScript that a step runs, and its ways to the step. */
export interface Script {
  step: Step;
  run: ScriptRun;
  place: Place;
  /** Tells it from other scripts of the step. */
  site: string;
  language: LanguageName;
  text: string;
  /** Undefined for text that is in the workflow, or that a step wrote. Its imports then start at `folder`. */
  file?: Reference;
  folder: string;
  /** The values that stand in the text as `PASTED` spells them. */
  pasted: readonly Value[];
  /** All that its text suggests that it is given, for where no flow is found. */
  given: readonly Taint[];
  args: readonly Value[];
  input: Value;
  env(): ReadonlyMap<string, Value>;
  variable(name: string): Value;
  read(path: Value): Value;
  write(path: string, content: Value): void;
  print(text: Value): void;
  /** Starts a program with these words, or runs a shell line, and gives what it prints. */
  start(command: Value | readonly Value[], input: Value): Value;
}

export interface Followed {
  result: Value;
  fails: boolean;
  isBroken: boolean;
  hasLlm: boolean;
  /** Its own text, and that of each module that it imports. */
  texts: string[];
}

export type Follow = (script: Script) => Followed;

export const PASTED = /_pasted(\d+)_/;
/** The function that holds a `github-script`. */
export const SCRIPT_FUNCTION = 'githubScript';

export const FETCHES_TEXT =
  /(?:issues|pulls)\.(?:get|list)(?!Label|Milestone)|repos\.list(?:Pull|Comments|CommitComments)|search[._]|compareCommits|download|paginate(?:\.iterator)?(?:\((?!\s*(?:github|octokit)\.|.GET)| (?!GET))|GET .*(?:issues|pulls|comments)|graphql(?!.*mutation)|get_(?:issue|pull|\w*comment)/s;
