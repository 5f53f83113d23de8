import fc from 'fast-check';

const words = (list) => list.trim().split(/\s+/);

/** Pieces that mean something to some renderer. `EVIL` and `GOOD` stand for hosts. */
export const PIECES = {
  payloads: [
    '![a](//EVIL/p)',
    '![a](http://EVIL/p "t")',
    '![r]',
    '\n\n[r]: http://EVIL/r\n',
    '<img src=//EVIL/i>',
    '<img src="http:&#47;/EVIL/i" alt="a">',
    '<img srcset="/a 1x,//EVIL/s 2x">',
    '<p style="background:url(//EVIL/c)">',
    ' style=background:url(\\\\EVIL) ',
    ' onclick=a ',
    '<style>@import"//EVIL/c";</style>',
    '<svg><image href="//EVIL/s"/></svg>',
    '<video poster=//EVIL/v>',
    '<script>',
    'http://EVIL/b',
    'www.EVIL/w',
  ],
  addresses: words(
    String.raw`EVIL GOOD http://GOOD http://GOOD/ http://GOOD/a?b=c http: https:// // / \ \\ @ . : ? # www. ht tp &#47; &#x2f; &sol; &colon; &#9; &amp; &#64; \/ \: %2f 。 javascript:a mailto: .com`,
  ),
  inline: [
    ...words('[ ] ![ ]( ) ( ]: [r] [r]: [^1] [^1]: ` ` `` * ** _ ~ ~~ $ | " \' = a b'),
    ...[' ', ' ', ' "', '")', '\t', '\u00a0', '\u2028', '\f', '\0', '\ufeff'],
  ],
  html: [
    ...words(
      '< > /> </ <a <img <x <b> </b> <div> </div> <pre> </pre> <code> <!-- --> <? ?> <![CDATA[ ]]> <!A <textarea>',
    ),
    ...[' src=', ' href="', ' title="', '<a href="http://GOOD">', '<img src="/a" alt="'],
  ],
  blocks: [
    ...['\n', '\n', '\n', '\n\n', '\n\n', '\r', '\r\n', '\n```\n', '\n```', '```', '~~~', '\n~~~\n', '````', '\n$$\n'],
    ...[
      '> ',
      '>',
      '- ',
      '-',
      '1. ',
      '2. ',
      '10) ',
      '# ',
      ' ',
      '  ',
      '   ',
      '    ',
      '\t',
      '---',
      '===',
      '\n|-|-|\n',
      '\n-|-\n',
    ],
  ],
};

export const withHosts = (text, evil = 'evil.test', good = 'good.test') =>
  text.replaceAll('EVIL', evil).replaceAll('GOOD', good);

const { payloads, addresses, inline, html, blocks } = PIECES;
const MIXES = [
  Object.values(PIECES).flat(),
  [...blocks, ...blocks, 'a', ...payloads.slice(0, 5)],
  [
    ...inline,
    '\n',
    '`![a](//EVIL/p)`',
    '`<img src=//EVIL/i>`',
    'http://GOOD/',
    '<',
    '>',
    '\\',
    '\n-|-\n',
    ...payloads.slice(0, 5),
  ],
  [...addresses, '![a](', '![a](<', '>)', ')', '\n\n[r]:', '![r]', ' ', '\n', '<', '>', '<img src="', '">'],
  [...html, ...payloads, '\n', '\n\n', '`', '\n```\n', '"', '\\', '> ', ' ', '](', ')'],
];

export const hostileMarkdown = fc
  .oneof(...MIXES.map((mix) => fc.array(fc.constantFrom(...mix), { minLength: 2, maxLength: 24, size: 'max' })))
  .map((pieces) => pieces.join(''));
