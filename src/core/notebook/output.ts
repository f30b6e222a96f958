import type { JsonObject } from '../json.ts';

/** By MIME type. Text and base64 are one string each, never a list of lines; JSON types are values. */
export type MimeBundle = JsonObject;

/** An nbformat 4 output, with its multi-line strings joined. */
export type Output<Bundle = MimeBundle> =
  | { readonly output_type: 'stream'; readonly name: string; readonly text: string }
  | { readonly output_type: 'display_data'; readonly data: Bundle; readonly metadata: JsonObject }
  | {
      readonly output_type: 'execute_result';
      readonly data: Bundle;
      readonly metadata: JsonObject;
      readonly execution_count: number | null;
    }
  | {
      readonly output_type: 'error';
      readonly ename: string;
      readonly evalue: string;
      readonly traceback: readonly string[];
    };

export function isInterruption(output: Output): boolean {
  return output.output_type === 'error' && output.ename === 'KeyboardInterrupt';
}

export function isJsonMime(mime: string): boolean {
  return /^application\/(.*\+)?json$/.test(mime);
}
