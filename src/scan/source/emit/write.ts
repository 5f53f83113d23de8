import type { Module } from '../../../code/flow/graph.ts';
import type { Facts } from '../../facts.ts';
import type { Reading } from '../program.ts';
import { Flows } from './flows.ts';
import { Link } from './link.ts';
import { AgentWriter, outputOf } from './model.ts';
import { isClosed } from './output-schema.ts';
import { PlainSessions } from './plain-sessions.ts';
import { addUnread } from './unread.ts';

// `localeCompare` takes 5 ms to start, and its order depends on the machine's language.
const byPath = ({ file: one }: Module, { file: other }: Module): number =>
  Number(one.path > other.path) - Number(one.path < other.path);

/** Turns what the inventory and the taint analysis found into elements of the threat model. */
export function writeModel(facts: Facts, reading: Reading, isExcluded?: (path: string) => boolean): void {
  const isWanted = ({ module }: { module: Module }): boolean => !isExcluded?.(module.file.path);
  const { machine, sessions, program } = reading;
  const flows = new Flows(machine, sessions);
  const link = new Link(reading, flows, (session) => isClosed(machine, outputOf(session)));
  const plain = new PlainSessions(facts, link, addUnread(facts, reading, link));
  // The frameworks' agents come first, so that a plain call of the same name never takes an id from one.
  new AgentWriter(facts, reading, flows, link, plain).write();
  const inOrder = link.taint.uses.toSorted(
    ({ fn: one }, { fn: other }) => byPath(one.module, other.module) || one.at - other.at,
  );
  for (const use of inOrder) if (!use.known && isWanted(use.fn)) plain.addUse(use);
  plain.addLooseTools(isWanted);
  for (const call of program.unreadAgents.filter(isWanted)) plain.addUnreadAgent(call);
  plain.addUnexplained();
}
