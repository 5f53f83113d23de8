const NODE_TYPE = /"type"\s*:\s*"(?:n8n-nodes-base|@n8n\\?\/n8n-nodes-langchain)\./;

/** An export has any name, so its text decides. The plain search comes first, as most JSON fails it. */
export const looksLikeExport = (text: string): boolean =>
  text.includes('n8n-nodes-') && NODE_TYPE.test(text) && text.includes('"nodes"');
