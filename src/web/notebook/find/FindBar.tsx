import type { LucideIcon } from 'lucide-react';
import { CaseSensitive, ChevronDown, ChevronUp, Regex, Replace, TextSelect, WholeWord, X } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { counted } from '../../../core/text.ts';
import { isComposing } from '../../../ui/card/keys.ts';
import { Button, IconButton } from '../../../ui/controls/index.ts';
import { listen } from '../../../ui/listening.ts';
import { chordOf } from '../commands/keys.ts';
import type { Query } from './matches.ts';
import { MAX_MATCHES } from './matches.ts';
import type { FindState } from './store.ts';
import { useFind } from './store.ts';
import { useSearch } from './use-search.ts';
import './find.css';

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
    return listen(window, ['keydown'], stepOnKey);
  }, [step]);

  const onKeys = (onReturn: (event: KeyboardEvent) => void) => (event: KeyboardEvent) => {
    if (event.key === 'Enter' && !isComposing(event.nativeEvent)) onReturn(event);
  };
  // With no match left the button is disabled, and would hold the keyboard where no key is heard.
  const byButton = (replace: (replacement: string) => void) => (): void => {
    replace(replacement);
    replacementField.current?.focus();
  };
  const toggle = (label: string, icon: LucideIcon, on: boolean, toggled: Partial<FindState>): ReactNode => (
    <IconButton small icon={icon} label={label} aria-pressed={on} onClick={() => useFind.setState(toggled)} />
  );
  const option = (label: string, icon: LucideIcon, name: Exclude<keyof Query, 'text'>): ReactNode =>
    toggle(label, icon, query[name], { query: { ...query, [name]: !query[name] } });
  let count = total === 0 ? 'No matches' : `${index + 1} of ${total}${total === MAX_MATCHES ? '+' : ''}`;
  if (!valid) count = query.text && 'Not valid';

  return (
    <search
      className="nb-find"
      aria-label="Find in the notebook"
      onKeyDown={({ key, nativeEvent }) => key === 'Escape' && !isComposing(nativeEvent) && close()}
    >
      <div className="row">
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
        <output className="small-print">{count}</output>
        {option('Match case', CaseSensitive, 'matchCase')}
        {option('Whole word', WholeWord, 'wholeWord')}
        {option('Regular expression', Regex, 'regex')}
        {toggle(`Only in the ${counted(selection.length, 'selected cell')}`, TextSelect, inSelection, {
          inSelection: !inSelection,
        })}
        {toggle('Show replace', Replace, replacing, { replacing: !replacing })}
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
        <div className="row">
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
