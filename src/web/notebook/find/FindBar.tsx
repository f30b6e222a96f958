import { CaseSensitive, ChevronDown, ChevronUp, Regex, Replace, TextSelect, WholeWord, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { counted } from '../../../core/text.ts';
import { isComposing } from '../../../ui/card/keys.ts';
import { Button, IconButton } from '../../../ui/controls/index.ts';
import { chordOf } from '../commands/keys.ts';
import { MAX_MATCHES } from './matches.ts';
import { useFind } from './store.ts';
import { useSearch } from './use-search.ts';
import './find.css';

const OPTIONS = [
  ['matchCase', 'Match case', CaseSensitive],
  ['wholeWord', 'Whole word', WholeWord],
  ['regex', 'Regular expression', Regex],
] as const;

/** The browser's own find sees only the cells that are on the page. This one sees them all. */
export function FindBar(): ReactNode {
  const { opened, replacing, query, selection, inSelection } = useFind();
  const { valid, total, index, current, step, replaceCurrent, replaceAll, close } = useSearch();
  const [replacement, setReplacement] = useState('');
  const field = useRef<HTMLInputElement>(null);
  const replacementField = useRef<HTMLInputElement>(null);

  useEffect(() => {
    if (opened) field.current?.select();
  }, [opened]);

  useEffect(() => {
    const stepOnKey = (event: globalThis.KeyboardEvent): void => {
      const steps = { 'Mod-G': 1, 'Mod-Shift-G': -1 }[event.key ? chordOf(event) : ''];
      if (!steps) return;
      event.preventDefault();
      step(steps);
    };
    addEventListener('keydown', stepOnKey);
    return () => removeEventListener('keydown', stepOnKey);
  }, [step]);

  const onKeys = (onReturn: (event: KeyboardEvent) => void) => (event: KeyboardEvent) => {
    if (event.key === 'Enter' && !isComposing(event.nativeEvent)) onReturn(event);
  };
  // With no match left the button is disabled, and would hold the keyboard where no key is heard.
  const byButton = (replace: (replacement: string) => void) => (): void => {
    replace(replacement);
    replacementField.current?.focus();
  };
  let count = total === 0 ? 'No matches' : `${index + 1} of ${total}${total === MAX_MATCHES ? '+' : ''}`;
  if (!valid) count = query.text && 'Not valid';

  return (
    <search
      className="nb-find"
      aria-label="Find in the notebook"
      onKeyDown={({ key, nativeEvent }) => key === 'Escape' && !isComposing(nativeEvent) && close()}
    >
      <div>
        <input
          ref={field}
          className="field"
          aria-label="Find"
          placeholder="Find"
          spellCheck={false}
          value={query.text}
          onChange={({ target }) => useFind.setState({ query: { ...query, text: target.value } })}
          onKeyDown={onKeys(({ shiftKey }) => step(shiftKey ? -1 : 1))}
        />
        <output>{count}</output>
        {OPTIONS.map(([option, label, icon]) => (
          <IconButton
            key={option}
            small
            icon={icon}
            label={label}
            aria-pressed={query[option]}
            onClick={() => useFind.setState({ query: { ...query, [option]: !query[option] } })}
          />
        ))}
        <IconButton
          small
          icon={TextSelect}
          label={`Only in the ${counted(selection.length, 'selected cell')}`}
          aria-pressed={inSelection}
          onClick={() => useFind.setState({ inSelection: !inSelection })}
        />
        <IconButton
          small
          icon={Replace}
          label="Show replace"
          aria-pressed={replacing}
          onClick={() => useFind.setState({ replacing: !replacing })}
        />
        <IconButton
          small
          data-repeats
          icon={ChevronUp}
          label="Previous match"
          keys="Shift-Enter"
          onClick={() => step(-1)}
        />
        <IconButton small data-repeats icon={ChevronDown} label="Next match" keys="Enter" onClick={() => step(1)} />
        <IconButton small icon={X} label="Close find" keys="Escape" onClick={close} />
      </div>
      {replacing && (
        <div>
          <input
            ref={replacementField}
            className="field"
            aria-label="Replace with"
            placeholder="Replace with"
            spellCheck={false}
            value={replacement}
            onChange={({ target }) => setReplacement(target.value)}
            onKeyDown={onKeys(() => replaceCurrent(replacement))}
          />
          <Button small data-repeats disabled={current?.part !== 'source'} onClick={byButton(replaceCurrent)}>
            Replace
          </Button>
          <Button small disabled={total === 0} onClick={byButton(replaceAll)}>
            Replace all
          </Button>
        </div>
      )}
    </search>
  );
}
