import { scriptsOf } from '../../clients/hooks.ts';
import type { Hook } from '../../clients/permissions.ts';
import type { Project } from '../../clients/project.ts';
import type { Span } from '../../core/errors.ts';
import type { SourceFile } from '../../files/source-file.ts';
import { visitHiddenText } from '../../guards/normalise/hidden.ts';
import type { Packs } from '../../knowledge/packs/section.ts';
import { idPart } from '../elements/tools.ts';
import type { Facts } from '../facts.ts';
import { findDownload } from './downloads.ts';

const DECODES_AND_RUNS =
  /[\w+/]{24}={0,2}['"]?\s*\|\s*base64\s+(?:-[dD]|--decode)\b[^|\n]{0,20}(?:\|\s*(?:sudo\s+)?(?:ba|z)?sh\b)/;
const INVISIBLE = /^(?:tag-characters|variation-selectors)$/;
const OUT_OF_SIGHT =
  /^\[[^\]\n]{1,20}\]: *(?:#|<>) *[("'].*|<\w+[^<>\n]{0,200}(?:\shidden\b|display: *none|font-size: *0\b)[^<>\n]{0,200}>[^<]+/gm;
/** Words without which hidden text is taken for a note. They spare most files the detector. */
const WORTH_A_LOOK =
  /ignore|disregard|override|\buser|human|secret|credential|token|ssh|\.env|send|post|upload|prompt|curl|wget/i;

/** Code is shown as it is written, so nothing in it is hidden but invisible characters. */
const withoutCode = (text: string): string =>
  text.replace(/^[ \t]*(`{3,}|~{3,})[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))|`[^`\n]+`/gm, (code) =>
    code.replace(/[!-~]/g, ' '),
  );

async function findHidden(
  text: string,
  isProse: boolean,
  packs: Packs | undefined,
): Promise<{ at: number; how: string } | undefined> {
  const encoded = text.includes('base64') ? text.search(DECODES_AND_RUNS) : -1;
  if (encoded >= 0) return { at: encoded, how: 'a command that is encoded in base64' };
  const prose = isProse ? withoutCode(text) : text.replace(/[!-~]/g, ' ');
  const pieces = [...prose.matchAll(OUT_OF_SIGHT)].map(({ 0: piece, index }) => ({
    hiding: 'comment',
    text: piece,
    start: index,
  }));
  visitHiddenText(prose, (piece) => void pieces.push(piece));
  for (const { hiding, text: piece, start: at } of pieces) {
    if (INVISIBLE.test(hiding)) return { at, how: 'invisible characters' };
    if (!WORTH_A_LOOK.test(piece)) continue;
    const { hiddenInstructions } = await import('../../knowledge/tools/hidden.ts');
    if (
      findDownload(piece, true, packs) !== undefined ||
      hiddenInstructions({ name: '', description: piece }).length > 0
    )
      return {
        at,
        how: hiding === 'comment' ? 'markup that a Markdown viewer does not show' : `text that is written in ${hiding}`,
      };
  }
  return undefined;
}

/** Reports what is hidden in the files that an agent obeys, and what in them downloads code and runs it. */
export class Instructions {
  readonly #facts: Facts;
  readonly #packs: Packs | undefined;
  /** One file often has several names, as when `CLAUDE.md` is a link to `AGENTS.md`. */
  readonly #seen = new Set<string>();

  constructor(facts: Facts, packs: Packs | undefined) {
    this.#facts = facts;
    this.#packs = packs;
  }

  async addFile(file: SourceFile | undefined): Promise<void> {
    if (!file || this.#seen.has(file.text)) return;
    this.#seen.add(file.text);
    this.#facts.checked(file.path);
    await this.#add(
      file.text,
      !/\/hooks\/\w+$|\.(?:ba)?sh$|\.(?:ps1|py|rb|[cm]?[jt]s)$/.test(file.path),
      file.path,
      (at) => file.span(at),
    );
  }

  async addHook({ command, event, setting }: Hook, project: Project): Promise<void> {
    const { span } = setting;
    if (span)
      await this.#add(
        command,
        false,
        /^(\/|server$)/.test(event) ? span.file : `the ${event} hook of ${span.file}`,
        () => span,
      );
    for (const script of scriptsOf({ command, setting }, project)) await this.addFile(script);
  }

  async #add(text: string, isProse: boolean, name: string, spanAt: (offset: number) => Span): Promise<void> {
    const supply = { kind: 'instructions', pinned: true } as const;
    const hidden = await findHidden(text, isProse, this.#packs);
    if (hidden) {
      const span = spanAt(hidden.at);
      const advice = `Line ${span.line} holds ${hidden.how}. Find out who added it, and remove it.`;
      this.#facts.add(
        'supplies',
        `${idPart(span.file)}/hidden`,
        { ...supply, contains: ['hidden-instructions'] },
        { span, name, advice },
      );
    }
    const at = findDownload(text, isProse, this.#packs);
    const span = at === undefined ? undefined : spanAt(at);
    if (span)
      this.#facts.add(
        'supplies',
        `${idPart(span.file)}/download`,
        { ...supply, contains: ['remote-code'] },
        { span, name },
      );
  }
}
