import type { SecretRule } from './kinds.ts';
import { isPlaceholder } from './placeholders.ts';
import { eachHitAt, searchTail } from './search.ts';

const WHOSE = String.raw`(?:(?:for|of|to|du|de|pour)(?: [^\s:]{1,32}){1,3}|admin|administrateur|root|wi-?fi)`;
const LEAD_IN = String.raw`(?<=[Pp])assword (?:(?<=--password )|${WHOSE}(?: is:?|:) )|asse (?<=[Mm]ot de passe )(?:${WHOSE}(?: est|[ \u00a0]?:)|est[ \u00a0]:|${WHOSE} est[ \u00a0]:) `;
const VALUE_END = String.raw`\s"'\x60。，、！？`;
const STATED = new RegExp(String.raw`(?:${LEAD_IN})["'\x60]?(?=([^${VALUE_END}]{5,127}[^${VALUE_END}.,;:)]))`, 'y');
const UNFINISHED =
  /(?:password|mot de passe) (?:(?:for|of|to|du|de|pour|admin|administrateur|root|wi-?fi|est)\b\S{0,2}[ \u00a0](?:\S{1,34}[ \u00a0]){0,5})?$/i;

/** Letters mixed with digits or symbols, and no address, path, variable or term such as `base64-encoded`. */
const looksChosen = (value: string): boolean =>
  /[a-z]/i.test(value) &&
  /\d|[!@#%*]./.test(value) &&
  !/^[-$/]|[/([]|[-.][a-z]{2,}$/.test(value) &&
  !isPlaceholder(value);

/** A password that stands some words after its name, or after a command's option: "the password for the shop is …". */
export const statedPasswordRule: SecretRule = {
  find(text, report) {
    eachHitAt(text, 'ass', STATED, ({ 0: whole, 1: value = '', index }) => {
      const start = index + whole.length;
      if (looksChosen(value)) report('password', start, start + value.length, Math.max(0, index - 'mot de p'.length));
    });
  },
  unfinished: (text) => searchTail(text, UNFINISHED, 240),
};
