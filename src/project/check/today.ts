/** In UTC, so that an acceptance expires at the same moment for a whole team and its CI. */
export const today = (): string => new Date().toISOString().slice(0, 10);
