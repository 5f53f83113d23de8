// The analysis written again, straight from docs/reference/threat-model.md, with no index and no shortcut. It shares no code with src.
const WHO = ['staff', 'customer', 'anyone'];
const HARM = ['low', 'moderate', 'high', 'critical'];
const SEVERITY = ['note', 'low', 'medium', 'high', 'blocker'];
const TABLE = [
  ['low', 'low', 'low'],
  ['low', 'low', 'medium'],
  ['medium', 'high', 'high'],
  ['medium', 'high', 'blocker'],
];
const EFFECT_HARM = { exec: 3, pay: 3, grant: 3, write: 2, delete: 2, send: 1, mislead: 1, spend: 0 };
const KINDS = {
  text: [],
  markdown: ['send'],
  'link-preview': ['send'],
  dns: ['send'],
  html: ['send', 'write'],
  sql: ['write', 'delete'],
  shell: ['exec'],
};

const outsider = (who) => who === 'anyone' || who === 'customer';
const list = (value) => (Array.isArray(value) ? value : []);
const sends = (effects) => effects.includes('send') || effects.includes('exec');
const entries = (section) => Object.entries(section ?? {});

function readForm(model, supervised, possible) {
  const taint = {};
  const data = {};
  let changed = true;
  const raise = (labels, id, level) => {
    if (level === undefined || level <= (labels[id] ?? -1)) return;
    labels[id] = level;
    changed = true;
  };
  const tainted = (id) => taint[id] !== undefined;
  const isClosed = (id) => model.handoffs[id]?.schema.type === 'boolean';
  const controls = (element, session, kind) =>
    Object.values(model.controls).filter((control) => {
      const tool = model.tools[element];
      if (control.kind !== kind || !control.on.includes(element) || (control.in && !control.in.includes(session)))
        return false;
      if (
        kind === 'fixed-arguments' &&
        ([...list(tool.reads), tool.supply].some(tainted) || (possible && tool.reads === 'unknown'))
      )
        return false;
      return !tainted(control.config);
    });
  const has = (...where) => controls(...where).length > 0;
  const withheld = (element, session) =>
    has(element, session, 'sandbox') || (!supervised && has(element, session, 'approval'));
  const writesOf = (id, session) =>
    withheld(id, session) || has(id, session, 'fixed-arguments') || (!possible && model.tools[id].assumed === true)
      ? []
      : list(model.tools[id].writes);
  const inputsOf = (session) => [
    ...list(session.context),
    ...list(session.uses),
    ...list(session.tools).flatMap((id) => [...list(model.tools[id].reads), model.tools[id].supply]),
  ];
  const textWrittenBy = (id, session) => [
    ...list(session.tools).flatMap((tool) => (has(tool, id, 'lock') ? [] : writesOf(tool, id))),
    ...list(session.output)
      .filter((output) => !isClosed(output))
      .flatMap((output) => [output, ...list(model.handoffs[output]?.output)]),
  ];

  for (const [id, element] of [...entries(model.sources), ...entries(model.stores), ...entries(model.supplies)]) {
    if (element.trust === 'untrusted' || (possible && element.trust === 'unknown'))
      raise(taint, id, WHO.indexOf(element.writers ?? 'anyone'));
    if (outsider(element.writers)) raise(taint, id, WHO.indexOf(element.writers));
    if (element.private) raise(data, id, HARM.indexOf(element.consequence ?? 'high'));
  }
  for (const [id, secret] of entries(model.secrets)) raise(data, id, HARM.indexOf(secret.consequence ?? 'critical'));
  while (changed) {
    changed = false;
    for (const [id, session] of entries(model.sessions)) {
      for (const labels of [taint, data]) {
        for (const input of [...inputsOf(session), ...list(session.delegates)]) raise(labels, id, labels[input]);
        for (const delegate of list(session.delegates)) raise(labels, delegate, labels[id]);
        if (possible && list(session.tools).some((tool) => model.tools[tool].reads === 'unknown'))
          raise(labels, id, labels === taint ? 2 : 3);
      }
      for (const written of textWrittenBy(id, session)) raise(taint, written, taint[id]);
      const outputs = list(session.output).flatMap((output) => [output, ...list(model.handoffs[output]?.output)]);
      for (const written of [...outputs, ...list(session.tools).flatMap((tool) => writesOf(tool, id))])
        raise(data, written, data[id]);
    }
  }

  const storeEffects = (id) => [
    ...(model.stores[id].executed ? ['exec'] : []),
    ...(outsider(model.stores[id].readers) ? ['send'] : []),
  ];
  const confined = (effects, id, session) =>
    controls(id, session, 'allowlist').some(({ allow }) => !allow.includes('*'))
      ? effects.filter((effect) => effect !== 'send')
      : effects;
  const outlet = (id, effects, stated) => ({
    id,
    effects,
    harm: stated ? HARM.indexOf(stated) : Math.max(...effects.map((effect) => EFFECT_HARM[effect])),
  });
  const toolOutlet = (id, session) => {
    const tool = model.tools[id];
    let own = tool.effects === 'unknown' ? (possible ? ['exec'] : []) : list(tool.effects);
    own = possible
      ? [...own, ...list(tool.assumed)]
      : tool.assumed === true
        ? []
        : own.filter((effect) => !list(tool.assumed).includes(effect));
    if (has(id, session, 'fixed-arguments')) own = own.filter((effect) => effect !== 'send' && effect !== 'exec');
    const stored = writesOf(id, session).flatMap(storeEffects);
    const effects = [...confined(own, id, session), ...stored, ...(tainted(tool.supply) ? ['send'] : [])];
    return {
      ...outlet(id, effects, stored.includes('exec') ? 'critical' : tool.consequence),
      locked: has(id, session, 'lock'),
    };
  };
  const outputOutlet = (id, session, closed) => {
    const sink = model.sinks[id];
    const escaped = sink && has(id, session, 'escape') && ['markdown', 'html', 'link-preview'].includes(sink.kind);
    const full = sink
      ? [
          ...confined([...(escaped ? [] : KINDS[sink.kind]), ...list(sink.effects)], id, session),
          ...(outsider(sink.readers) ? ['send'] : []),
        ]
      : storeEffects(id);
    const values = [
      ...confined(list(sink?.effects), id, session),
      ...(sends(full) && data[session] !== undefined ? ['send'] : []),
    ];
    return outlet(id, closed ? values : full, sink?.consequence);
  };
  const outletsOf = (id) =>
    [
      ...list(model.sessions[id].tools).map((tool) => toolOutlet(tool, id)),
      ...list(model.sessions[id].output).flatMap((output) =>
        model.handoffs[output]
          ? list(model.handoffs[output].output).map((filled) => outputOutlet(filled, id, isClosed(output)))
          : [outputOutlet(output, id, false)],
      ),
    ].filter((each) => each.effects.length > 0 && !withheld(each.id, id));

  const found = {};
  const letters = {};
  const add = (id, severity) => {
    found[id] = Math.max(found[id] ?? 0, SEVERITY.indexOf(severity));
  };
  const configs = entries(model.controls).filter(([, { kind, config }]) => config && kind !== 'filter');
  for (const [id, { config }] of configs) if (tainted(config)) add(`writable-control:${id}`, TABLE[2][taint[config]]);
  for (const [id, session] of entries(model.sessions)) {
    const [reach, leak] = [taint[id], data[id]];
    const outlets = outletsOf(id).filter(({ locked }) => !locked);
    const acts = outlets.some(({ effects }) => effects.some((effect) => effect !== 'mislead' && effect !== 'spend'));
    letters[id] = (reach === undefined ? '' : 'A') + (leak === undefined ? '' : 'B') + (acts ? 'C' : '');
    for (const input of inputsOf(session)) {
      if (model.sources[input]?.trust === 'unknown') add(`unknown-edge:${input}`, 'medium');
      if (model.supplies[input]?.pinned === false) add(`unpinned-supply:${input}`, 'medium');
    }
    for (const tool of list(session.tools))
      if ([model.tools[tool].reads, model.tools[tool].effects].includes('unknown'))
        add(`unknown-edge:${tool}`, 'medium');
    if (reach === undefined) {
      for (const each of outletsOf(id))
        if (leak !== undefined && sends(each.effects)) add(`exposure:${id}:${each.id}`, 'note');
      continue;
    }
    const leaking = leak === undefined ? [] : outlets.filter(({ effects }) => sends(effects));
    for (const each of outlets) add(`injection:${id}:${each.id}`, TABLE[each.harm][reach]);
    for (const each of leaking) add(`exfiltration:${id}:${each.id}`, TABLE[leak][reach]);
    if (letters[id] === 'ABC') {
      add(
        `rule-of-two:${id}`,
        TABLE[Math.max(...outlets.map(({ harm }) => harm), leaking.length > 0 ? leak : 0)][reach],
      );
      add(`rule-of-two:${id}`, reach > 0 ? 'high' : 'medium');
    }
    for (const store of textWrittenBy(id, session)) {
      if (model.stores[store] && Object.values(model.sessions).some((reader) => inputsOf(reader).includes(store)))
        add(`poisoned-store:${store}`, TABLE[1][reach]);
    }
    for (const handoff of supervised ? [] : list(session.output).filter(isClosed)) {
      const fills = list(model.handoffs[handoff].output).some(
        (store) => model.stores[store]?.executed || configs.some(([, { config }]) => config === store),
      );
      const downstream = entries(model.sessions).flatMap(([reader, { context }]) =>
        list(context).includes(handoff) ? outletsOf(reader) : [],
      );
      if (fills || downstream.some(({ harm, effects }) => harm === 3 || (sends(effects) && leak !== undefined)))
        add(`steered-choice:${handoff}`, 'medium');
    }
  }
  return { found, letters, supervised, possible };
}

export function referenceAnalysis(model) {
  const forms = [false, true].flatMap((supervised) =>
    [false, true].map((possible) => readForm(model, supervised, possible)),
  );
  const findings = {};
  for (const id of new Set(forms.flatMap(({ found }) => Object.keys(found)))) {
    const form = forms.find(({ found }) => found[id] >= 2) ?? forms.find(({ found }) => id in found);
    const severity = SEVERITY[Math.min(form.found[id], form.possible ? 2 : 4)];
    findings[id] = `${severity} ${form.supervised ? 'supervised' : 'open'} ${form.possible ? 'possible' : 'certain'}`;
  }
  return { findings, letters: forms[2].letters };
}
