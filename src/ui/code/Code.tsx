// biome-ignore-all lint/suspicious/noArrayIndexKey: lines and spans have no identity but their place
import { memo, type ReactNode } from 'react';
import { highlightLines, type Span } from './highlight.ts';
import { Visible } from './Visible.tsx';

interface CodeProps {
  readonly source: string;
  /** A language's name or a file's extension. */
  readonly language?: string;
}

/** Long lines wrap, so that nothing can hide beyond the right edge. Numbers tell a wrap from a new line. */
export const Code = memo(function Code({ source, language }: CodeProps): ReactNode {
  const lines = highlightLines(source, language);
  return (
    <pre className={lines.length > 1 ? 'code numbered' : 'code'}>
      {lines.map((spans, index) => (
        <span key={index} className="code-line" data-number={index + 1}>
          <Spans spans={spans} />
          {'\n'}
        </span>
      ))}
    </pre>
  );
});

export function Spans({ spans }: { readonly spans: readonly Span[] }): ReactNode {
  return spans.map(({ text, classes }, index) => (
    <span key={index} className={classes || undefined}>
      <Visible text={text} />
    </span>
  ));
}
