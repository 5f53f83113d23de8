import type { ComponentChildren, VNode } from 'preact';

const TOKEN =
  /(\/\/.*|\/\*\*.*|'[^']*'|"[^"]*"|`[^`]*`|\b(?:async|await|catch|const|else|export|for|from|function|if|import|let|new|of|return|throw|try)\b)/;

const classOf = (token: string): string =>
  token.startsWith('/') ? 'comment' : /^\w/.test(token) ? 'keyword' : 'string';

const coloured = (line: string): ComponentChildren =>
  line.split(TOKEN).map((part, at) =>
    at % 2 === 0 ? (
      part
    ) : (
      <span key={at} class={classOf(part)}>
        {part}
      </span>
    ),
  );

/** A long line wraps under its own indentation, so that two listings fit side by side without scrolling. */
export const Code = ({ source }: { source: string }): VNode => (
  <pre class="code" lang="en">
    {source.split(/\r?\n/).map((line, at) => {
      const text = line.trimStart();
      return (
        <span key={at} class="line">
          <span class="indent">{line.slice(0, line.length - text.length)}</span>
          <code>
            {coloured(text)}
            {'\n'}
          </code>
        </span>
      );
    })}
  </pre>
);
