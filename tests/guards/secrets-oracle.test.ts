import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSecrets } from '../../src/guards/secrets/find.ts';

function presetFinds(content) {
  let hits = 0;
  const context = { createTranslator: () => (id, data) => ({ id, data }), report: () => hits++ };
  for (const rule of rules.filter(({ meta }) => !meta.id.endsWith('filter-comments')))
    rule.create(context, { enableIDScanRule: true }).file({ content, ext: '.txt', filePath: undefined });
  return hits > 0;
}

const [UPPER, LOWER, DIGITS] = ['ABCDEFGHIJKLMNOPQRSTUVWXYZ', 'abcdefghijklmnopqrstuvwxyz', '0123456789'];
const ALPHABETS = {
  a: UPPER + LOWER + DIGITS,
  w: `${UPPER}${LOWER}${DIGITS}_`,
  u: `${UPPER}${LOWER}${DIGITS}_-`,
  b: `${UPPER}${LOWER}${DIGITS}+/`,
  h: `${DIGITS}abcdefABCDEF`,
  l: UPPER + LOWER,
  c: UPPER + DIGITS,
  d: DIGITS,
};

/** `<a20>` is twenty characters of alphabet `a`. Brackets mark the secret where it is only a part of the sample. */
const SHAPES = `AKIA<c16> ASIA<c16> A3T<c17> AWS_SECRET_ACCESS_KEY=[<b38>7a] npm_<a36> 
  xoxb-<d12>-<d13>-<a24> xoxp-<d12>-<d12>-<d13>-<h32> xapp-1-<c11>-<d13>-<h64>
  https://[hooks.slack.com/services/T<c10>/B<c10>/<a24>] https://deploy:[<a16>]@example.net
  sk-proj-<u74>T3BlbkFJ<u73>A sk-<a20>T3BlbkFJ<a20> sk-ant-api03-<u93>AA gsk_<a52> hf_<l34> lin_api_<w40>
  ntn_<d11><a35> SG.<w22>.<w43> shpat_<a32> shpss_<h64> ghp_<w36> ghs_<a36> github_pat_<w82> glpat-<u20>
  glc_<b120>== glsa_<a32>_<h8> hvs.<u95> hvb.<u140> hvr.<u95> vcp_<a24> vck_<a56> dapi<h32> dapi<h32>-2
  dckr_pat_<u27> figd_<u40> postgres://app:[<a14>7Qz]@db.internal/app mysql://app:[<a14>7Qz]@db.internal/app
  mongodb+srv://app:[<a14>7Qz]@db.internal/app`.split(/\s+/);

const samplesOf = (shape) =>
  fc.tuple(
    ...shape.split(/<(\w\d+)>/).map((part, at) => {
      if (at % 2 === 0) return fc.constant(part);
      const length = Number(part.slice(1));
      return fc.noBias(
        fc.string({ unit: fc.constantFrom(...ALPHABETS[part[0]]), minLength: length, maxLength: length }),
      );
    }),
  );

test.each(SHAPES)('covers the whole of each %s that secretlint finds', (shape) => {
  const samples = fc
    .sample(samplesOf(shape.includes('[') ? shape : `[${shape}]`), 30)
    .map((parts) => `Use ${parts.join('')} here`);
  const confirmed = samples.filter((sample) => presetFinds(sample.replace(/[[\]]/g, '')));
  expect(confirmed.length).toBeGreaterThan(15);
  for (const sample of confirmed) {
    const findings = findSecrets(sample.replace(/[[\]]/g, ''));
    expect(
      findings.some(({ start, end }) => start <= sample.indexOf('[') && end >= sample.indexOf(']') - 1),
      sample,
    ).toBe(true);
  }
});
