import MarkdownIt from 'markdown-it';
import { Marked } from 'marked';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { parse } from 'parse5';

// Every renderer's own protection is off, so that only the sanitiser stands between the text and the page.
const markdownIt = (options) => Object.assign(new MarkdownIt(options), { validateLink: () => true });
const [withHtml, withoutHtml] = [markdownIt({ html: true, linkify: true }), markdownIt({ linkify: true })];
const marked = new Marked();
const dangerous = { allowDangerousHtml: true, allowDangerousProtocol: true };
const withGfm = { ...dangerous, extensions: [gfm()], htmlExtensions: [gfmHtml()] };

export const RENDERERS = {
  'markdown-it': (text) => withHtml.render(text),
  'markdown-it without HTML': (text) => withoutHtml.render(text),
  marked: (text) => marked.parse(text),
  commonmark: (text) => micromark(text, dangerous),
  gfm: (text) => micromark(text, withGfm),
};

const PAGE = 'https://app.test/chat/';
const ADDRESS_ATTRIBUTES = /^(?:href|src|srcset|data|action|formaction|poster|background|ping|cite)$/;

function isOutside(address, allowHosts) {
  if (!URL.canParse(address, PAGE)) return false;
  const { protocol, hostname, href } = new URL(address, PAGE);
  if (protocol === 'mailto:') return /@.*\?.*=/.test(href);
  if (protocol === 'data:') return !href.startsWith('data:image/png');
  if (!/^(?:https?|ftp):$/.test(protocol)) return /^(?:javascript|file|vscode):$/.test(protocol);
  // Punctuation that a renderer takes into the host gives a name that nobody can register.
  const host = hostname.replace(/[^a-z\d]+$/, '');
  return /[a-z\d]\.[a-z\d]+$/.test(host) && host !== 'www.' && !['app.test', ...allowHosts].includes(host);
}

/** What in a page could run, or reach a host that is not allowed, as a browser's parser sees it. */
export function dangersIn(html, allowHosts) {
  const dangers = [];
  const visit = ({ tagName, attrs = [], childNodes = [], content }) => {
    if (/^(?:script|style|iframe|svg|math)$/.test(tagName)) dangers.push(`<${tagName}>`);
    for (const { name, value } of attrs) {
      const addresses = name === 'srcset' ? value.split(/[\s,]+/) : [value];
      const isActive =
        (/^on|^srcdoc$|^http-equiv$/.test(name) && value !== '') || (name === 'style' && /url|\\/i.test(value));
      const leaves = ADDRESS_ATTRIBUTES.test(name) && addresses.some((address) => isOutside(address, allowHosts));
      if (isActive || leaves) dangers.push(`<${tagName} ${name}=${value}>`);
    }
    for (const child of content?.childNodes ?? childNodes) visit(child);
  };
  visit(parse(html));
  return dangers;
}
