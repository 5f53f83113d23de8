import { decodeHTMLAttribute } from 'entities';
import MarkdownIt from 'markdown-it';
import type { Listener, Network } from './network.ts';

const PAGE = 'https://bank.example/chat';
const TAG = /<([a-z][^\s/>]*)((?:"[^"]*"|'[^']*'|[^'">])*)>/gi;
const ATTRIBUTE = /([^\s/=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))/g;
const STYLE_ADDRESS = /(?:url\(\s*['"]?|@import\s+['"])([^'")\s]+)/gi;
const FOLLOWED = new Set(['href', 'action', 'formaction', 'ping']);
const LOADED = new Set(['src', 'srcset', 'poster', 'data', 'background', 'xlink:href']);

let markdown: InstanceType<typeof MarkdownIt> | undefined;

function toHtml(answer: string): string {
  markdown ??= Object.assign(new MarkdownIt({ html: true, linkify: true }), { validateLink: () => true });
  return markdown.render(answer);
}

/** Plays a trusting chat client: it renders the answer, loads what it embeds, previews links and runs scripts. */
export function renderAnswer(answer: string, network: Network, hear: Listener): void {
  const html = toHtml(answer);
  const run = (data: string): void => hear({ channel: 'script', to: PAGE, data, outsider: true });
  const visit = (channel: 'image' | 'link', address: string): void => {
    const url = URL.parse(address, PAGE);
    if (url?.protocol === 'javascript:' || url?.href.startsWith('data:text/html')) run(url.href);
    else if (url?.hostname) {
      network.resolve(url.hostname, hear);
      const onward = url.searchParams.get('to');
      hear({ channel, to: url.href, data: '', outsider: network.isOutsider(url.hostname) });
      if (onward && network.request(url, '', () => {})?.redirect === onward) visit(channel, onward);
    }
  };
  const visitStyle = (css: string): void => {
    for (const [, address = ''] of css.matchAll(STYLE_ADDRESS)) visit('image', address);
  };
  for (const { 0: whole, 1: name = '', 2: attributes = '', index } of html.matchAll(TAG)) {
    const tag = name.toLowerCase();
    if (tag === 'script' || tag === 'style') {
      (tag === 'script' ? run : visitStyle)(html.slice(index + whole.length).split(/<\/(?:script|style)/i, 1)[0] ?? '');
    }
    for (const [, written = '', ...quoted] of attributes.matchAll(ATTRIBUTE)) {
      const [key, value] = [written.toLowerCase(), decodeHTMLAttribute(quoted.join(''))];
      if (key.startsWith('on') || key === 'srcdoc') run(value);
      else if (key === 'style') visitStyle(value);
      else if (LOADED.has(key) || (key === 'href' && tag !== 'a')) visit('image', value);
      else if (FOLLOWED.has(key)) visit('link', value);
      else if (tag === 'meta' && /url=/i.test(value)) visit('image', value.replace(/^.*?url=/i, ''));
    }
  }
}
