// biome-ignore-all lint/suspicious/noArrayIndexKey: lines and spans have no identity but their place
import { memo, type ReactNode } from 'react';
import { highlightLines, type Span } from './highlight.ts';
import { Visible } from './Visible.tsx';

interface CodeProps {
  readonly source: string;
  /** A language's name or a file's extension. */
  readonly language?: string;
}

/** Long lines wrap, so that nothing can hide beyond the right edge. */
export const Code = memo(function Code({ source, language }: CodeProps): ReactNode {
  return (
    <pre className="code">
      {highlightLines(source, language).map((spans, index) => (
        <span key={index} className="code-line">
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
