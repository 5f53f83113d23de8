import type { CodeKnowledge } from '../knowledge/libraries/rows.ts';
import { CallGraph } from './calls/call-graph.ts';
import { Constants } from './calls/constants.ts';
import { handedReplies } from './entries/handed-replies.ts';
import { findHandlers, type Handler } from './entries/handlers.ts';
import { askersOf, llmKindOf } from './entries/llm-calls.ts';
import { registeredBy, registeredIn } from './entries/registered.ts';
import { SignIn } from './entries/sign-in.ts';
import { findTools, type ToolEntry } from './entries/tools.ts';
import type { Value } from './flow/graph.ts';
import type { Sources } from './modules/sources.ts';
import { ArgumentLists } from './taint/argv.ts';
import { CallContexts } from './taint/call-contexts.ts';
import { Guards } from './taint/guards.ts';
import { joinMiddleware } from './taint/middleware.ts';
import { joinOwnRequests } from './taint/own-requests.ts';
import { Pages } from './taint/pages.ts';
import { Path } from './taint/paths.ts';
import { Schemas } from './taint/schemas.ts';
import { Sinks } from './taint/sinks.ts';
import { Stores } from './taint/stores.ts';
import { addGradioSinks, addTemplateSinks } from './taint/templates.ts';

/** All that is known of some files before any text is followed: their call graph, sinks and entries. */
export class Program {
  /** The path of text that is all of a value. */
  readonly whole = new Path();
  /** The same in an API's reply, whose ids and the like are the provider's. */
  readonly envelope = new Path(undefined, undefined, undefined, this.whole);
  readonly sources: Sources;
  readonly graph: CallGraph;
  readonly constants: Constants;
  readonly guards: Guards;
  readonly contexts: CallContexts;
  readonly argv: ArgumentLists;
  readonly sinks: Sinks;
  readonly stores: Stores;
  readonly schemas: Schemas;
  readonly calls: Value[];
  readonly handlers: Handler[];
  readonly tools: ToolEntry[];
  readonly llmCalls = new Set<Value>();
  /** The parameters in which a library hands a reply over. */
  readonly handedReplies: Value[];
  /** Calls that make an agent whose tools cannot be read. */
  readonly unreadAgents: Value[] = [];

  constructor(sources: Sources, knowledge: CodeKnowledge) {
    this.sources = sources;
    const graph = new CallGraph(sources, knowledge);
    this.graph = graph;
    this.contexts = new CallContexts(graph);
    this.constants = new Constants(graph);
    this.guards = new Guards(graph, this.constants, (schema) => this.schemas.pathOf(schema) !== undefined);
    this.argv = new ArgumentLists(graph, this.constants);
    this.sinks = new Sinks(graph, this.constants, this.argv);
    this.stores = new Stores(graph, this.constants, this.sinks);
    this.schemas = new Schemas(graph, this.constants, this.guards, this.whole);
    this.calls = graph.modules.flatMap(({ functions }) => functions.flatMap(({ calls }) => calls));
    const registered = [
      ...this.calls.flatMap((call) => registeredBy(this, call)),
      ...graph.modules.flatMap(({ classes }) => classes.flatMap((each) => registeredIn(this, each))),
    ];
    this.handlers = findHandlers(this, registered);
    const signIn = this.handlers.length > 0 ? new SignIn(this) : undefined;
    for (const handler of this.handlers) handler.isSignedIn = signIn?.holdsFor(handler);
    this.tools = findTools(this, registered);
    this.handedReplies = handedReplies(registered);
    for (const call of this.calls) {
      const askers = askersOf(this, call);
      for (const asker of askers ?? []) this.llmCalls.add(asker);
      const kind = askers ? undefined : llmKindOf(this, call);
      if (kind === 'llm') this.llmCalls.add(call);
      else if (kind) this.unreadAgents.push(call);
    }
    this.#joinStores();
  }

  #joinStores(): void {
    for (const call of this.calls) {
      this.stores.add(call);
      addTemplateSinks(this, call);
    }
    addGradioSinks(this);
    joinMiddleware(this.graph);
    joinOwnRequests(this);
    const pages = new Pages(this, this.handlers);
    for (const call of this.calls) pages.addAnswer(call);
    for (const { language, functions, stores } of this.graph.modules) {
      if (language !== 'script') continue;
      for (const { calls } of functions) for (const call of calls) if (!this.llmCalls.has(call)) pages.addRequest(call);
      for (const store of stores) if (store.text === 'onmessage') pages.addListener(store.inputs[1], store);
    }
  }
}
