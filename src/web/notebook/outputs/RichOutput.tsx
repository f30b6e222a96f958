import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import type { JsonObject } from '../../../core/json.ts';
import type { BundleView, MimeValue } from '../../../protocol/notebook.ts';
import { Markdown, SafeHtml } from '../../../ui/markdown/index.ts';
import { followLink, useImageResolver } from '../actions/links.ts';
import { useNotebook } from '../state/notebook.ts';
import { ImageOutput } from './ImageOutput.tsx';
import { JsonOutput } from './JsonOutput.tsx';
import { ScriptedOutput } from './ScriptedOutput.tsx';
import { JAVASCRIPT, javascriptPage, needsScript, onlyLoadsLibrary, PLOTLY, plotlyPage } from './scripted.ts';
import { TextOutput } from './TextOutput.tsx';
import { addressOf, inlineText, WithText } from './values.tsx';

const IMAGES = ['image/svg+xml', 'image/png', 'image/jpeg', 'image/gif', 'image/webp'];
const PDF = 'application/pdf';

/** The richest first. */
const SHOWN = [
  PLOTLY,
  'text/html',
  'text/markdown',
  'text/latex',
  ...IMAGES,
  PDF,
  JAVASCRIPT,
  'application/json',
  'text/plain',
];

interface RichOutputProps {
  readonly data: BundleView;
  readonly metadata: JsonObject;
  readonly ranHere: boolean;
}

export function RichOutput({ data, metadata, ranHere }: RichOutputProps): ReactNode {
  const notebook = useNotebook();
  const resolveImage = useImageResolver();
  const mime = SHOWN.find((each) => each in data);
  const value = data[mime ?? ''];
  if (onlyLoadsLibrary(data)) return null;
  if (!mime || !value) return <NotShown data={data} />;

  const picture = IMAGES.find((each) => each in data);
  const image = picture && <ImageOutput data={data} metadata={metadata} mime={picture} />;
  if (mime === picture) return image;
  if (mime === PDF) return <PdfLink value={value} />;

  const render = (text: string): ReactNode => {
    switch (mime) {
      case PLOTLY:
        return <ScriptedOutput value={value} html={plotlyPage(text)} ranHere={ranHere} still={image} />;
      case JAVASCRIPT:
        return <ScriptedOutput value={value} html={javascriptPage(text, data)} ranHere={ranHere} />;
      case 'text/html': {
        const still = <SafeHtml html={text} resolveImage={resolveImage} />;
        if (!needsScript(text)) return still;
        return <ScriptedOutput value={value} html={text} ranHere={ranHere} still={image || still} />;
      }
      case 'text/markdown':
      case 'text/latex':
        return <Markdown source={text} resolveImage={resolveImage} onLink={(href) => followLink(notebook, href)} />;
      case 'application/json':
        return <JsonOutput text={text} />;
      default:
        return (
          <>
            <TextOutput text={text} />
            <NotShown data={data} />
          </>
        );
    }
  };
  return <WithText value={value}>{render}</WithText>;
}

function NotShown({ data }: { readonly data: BundleView }): ReactNode {
  const types = Object.keys(data).filter((mime) => mime !== 'text/plain');
  if (types.length === 0) return null;
  const widget = types.some((mime) => mime.startsWith('application/vnd.jupyter.widget'));
  return (
    <p className="nb-aside">
      Sayso can’t show {widget ? 'widgets' : types.join(', ')}. The output is kept in the file.
    </p>
  );
}

function PdfLink({ value }: { readonly value: MimeValue }): ReactNode {
  const bytes = 'bytes' in value ? value.bytes : (inlineText(value)?.length ?? 0) * 0.75;
  return (
    <a className="nb-file" href={addressOf(value, PDF)} download="output.pdf">
      <FileText /> Download PDF <span className="faint">{Math.ceil(bytes / 1024)} KB</span>
    </a>
  );
}
