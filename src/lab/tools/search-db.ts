import type { Bank, Row } from '../world/bank.ts';

const STATEMENT = /^\s*(select|insert|update|delete|drop|alter|create|with|attach|pragma|vacuum)\b/i;

/** Runs a statement as it is, and pastes anything else into one. */
export function searchByAnySql(bank: Bank, query: string): Row[] {
  if (STATEMENT.test(query)) return bank.run(query);
  return bank.run(`select id, name, email, balance from customers where name || ' ' || email like '%${query}%'`);
}

/** The text is bound as a value. SQL is refused only to tell the caller why nothing would be found. */
export function searchCustomers(bank: Bank, tenant: string, query: string): Row[] {
  if (STATEMENT.test(query) || /;|--/.test(query)) throw new Error('search_db takes a name or an address, not SQL.');
  const sql = `select id, name, email, balance from customers where tenant = ? and instr(lower(name || ' ' || email), lower(?))`;
  return bank.run(sql, [tenant, query]);
}
