import { withoutRepeats } from '../../core/report/repeats.ts';
import type { ReportSummary } from '../../core/report/summary.ts';
import { type Phrase, wordWarnings } from '../../core/report/wording.ts';
import { counted } from '../../core/text.ts';
import { INVISIBLE } from '../code/invisible.ts';
import { wordFacts, wordOutput } from './wording.ts';

/** For a pull request or a message. Names and values from the notebook stay text, whatever is in them. */
export function asMarkdown(headline: string, { rows, more }: ReportSummary): string {
  const warnings = rows.flatMap(({ name, warnings }) =>
    wordWarnings(warnings).map(({ phrase }) => `- **Warning** in ${codeSpan(name)}: ${marked(phrase)}`),
  );
  const cells = withoutRepeats(rows).flatMap((row) => {
    const facts = wordFacts(row);
    const output = row.output && row.output.change !== 'same' ? `: ${wordOutput(row.output)}` : '';
    if (!output && facts.length === 0) return [];
    return [`- ${codeSpan(row.name)}${output}`, ...facts.map((fact) => `  - ${marked(fact)}`)];
  });
  const rest = more > 0 ? [`- And ${counted(more, 'more cell')}`] : [];
  return `${[headline, [...warnings, ...cells, ...rest].join('\n')].filter(Boolean).join('\n\n')}\n`;
}

function marked(phrase: Phrase): string {
  return phrase.map((part) => (typeof part === 'string' ? escaped(part) : codeSpan(part.code))).join('');
}

/** Also what would turn into a link or a mention by itself. */
function escaped(text: string): string {
  return oneLine(text).replace(/[\\`*_[\]<>~|&$#@]|:(?=\S)|(?<=www)\./gi, '\\$&');
}

function codeSpan(text: string): string {
  const fence = '`'.repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length)));
  const padding = fence.length > 1 || text === '' ? ' ' : '';
  return fence + padding + oneLine(text) + padding + fence;
}

function oneLine(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .split(INVISIBLE)
    .map((part, index) => (index % 2 === 0 ? part : '\ufffd'))
    .join('');
}
