// Hints that code reaches outside the kernel. Such a cell never runs by implication.

import type { Effect } from '../traits.ts';
import { type Call, dottedPath, stringContent } from './syntax.ts';
import { wordSet } from './use.ts';

const FILE_WRITERS = wordSet(`
  savefig savetxt savez savez_compressed savemat save_model save_weights save_pretrained imsave imwrite tofile
  write_text write_bytes write_csv write_parquet write_image write_html write_table mkdir makedirs touch copyfile copytree
  extractall ExcelWriter to_parquet to_pickle to_excel to_feather to_hdf to_sql to_stata to_netcdf to_zarr to_file`);
/** Without a place to write to, these give back text. */
const EXPORTERS = wordSet('to_csv to_json to_html to_latex to_markdown to_xml save');
const PLACE_KEYWORD = /^(path\w*|buf|f|fp|file|fname|filename|filepath|stream)$/;
const FILE_DELETERS = wordSet('rmtree unlink rmdir removedirs');
const DOWNLOADERS = /^(urlopen|urlretrieve|load_dataset|from_pretrained|read_gbq|(\w+_)?download|fetch_\w+)$/;
const WRITE_MODE = /^[rbt]*[wax+][bt+]*(:\w+)?$/;

/** Tried on the dotted path of what is called or imported. */
const PATHS: readonly (readonly [RegExp, Effect])[] = [
  [/^(subprocess\b|os\.(system|popen|exec|spawn))|^(Popen|check_output|check_call)$/, 'run a shell command'],
  [/^(requests|httpx|aiohttp|socket|ftplib|smtplib|boto3|openai|anthropic|http\.client)\b/, 'use the network'],
  [/^(os\.(remove|unlink|rmdir)|shutil\.rmtree)/, 'delete files'],
  [/^(shutil(\.(copy|move|make_archive|unpack_archive)|$)|os\.(rename|replace))/, 'write files'],
];

const MAGICS: readonly (readonly [ReadonlySet<string>, Effect])[] = [
  [wordSet('pip conda mamba micromamba uv'), 'install packages'],
  [wordSet('sx system bash sh script perl ruby cmd'), 'run a shell command'],
  [wordSet('writefile file save mkdir cp mv'), 'write files'],
  [wordSet('rm rmdir'), 'delete files'],
];

export function effectOfMagic(name: string): Effect | undefined {
  return MAGICS.find(([names]) => names.has(name))?.[1];
}

export function isAddress(text: string | undefined): boolean {
  return /^[rRfF'"]*(https?|ftp|s3|gs):\/\//.test(text ?? '');
}

export function effectOfCommand(command: string): Effect {
  const installs = /\b(pip3?|conda|mamba|micromamba|apt(-get)?|uv|npm)\b.*\b(install|add)\b/.test(command);
  return installs ? 'install packages' : 'run a shell command';
}

export function effectOfPath(path: string): Effect | undefined {
  return PATHS.find(([pattern]) => pattern.test(path))?.[1];
}

/** It uses the network if what it is given is an address. */
export function mayOpenAddress({ name, positional, keywords }: Call): boolean {
  return /^(read|load|open|get|post)/.test(name) && positional.length + keywords.size > 0;
}

/** The names that a cell gives to buffers in memory. To write to one of those is to write no file. */
export function findBuffers(source: string): ReadonlySet<string> {
  const matches = source.includes('IO(') ? source.matchAll(/\b(\w+) *= *(?:io\.)?\w+IO\(|IO\(\) +as +(\w+)/g) : [];
  return new Set([...matches].map(([, assigned, opened]) => assigned ?? opened ?? ''));
}

export function effectOfCall(call: Call, buffers: ReadonlySet<string>): Effect | undefined {
  const { name, callee, receiver, positional, keywords } = call;
  const given = [...positional, ...keywords.values()];
  const known = effectOfPath(dottedPath(callee) ?? name);
  const isShell =
    known === 'run a shell command' || (receiver?.text === 'get_ipython()' && /^(system|getoutput)/.test(name));
  if (isShell) return effectOfCommand(positional[0]?.text ?? '');
  if (known) return known;
  if (FILE_DELETERS.has(name)) return 'delete files';
  if (DOWNLOADERS.test(name) || (mayOpenAddress(call) && given.some((each) => isAddress(stringContent(each))))) {
    return 'use the network';
  }
  return writesFile(call) && !given.some(({ text }) => buffers.has(text)) ? 'write files' : undefined;
}

function writesFile({ name, callee, receiver, positional, keywords }: Call): boolean {
  const isOnPath = /Path\(|(^|_)(path|file|dir)\w*$/i.test(receiver?.text ?? '');
  if (name === 'open' || name === 'File' || name === 'ZipFile') {
    // Only a path's own `open` takes the mode first, and `x` would be an odd name for a file but for an image's.
    const takesModeFirst = receiver !== undefined && positional.length === 1 && !/Image$/.test(receiver.text);
    return WRITE_MODE.test(stringContent(keywords.get('mode') ?? positional[takesModeFirst ? 0 : 1]) ?? '');
  }
  const namesPlace = [...keywords.keys()].some((key) => PLACE_KEYWORD.test(key));
  if (name === 'dump') return dottedPath(callee) !== 'ast.dump' && (namesPlace || positional.length > 1);
  if (name === 'rename') return isOnPath && positional.length === 1;
  return FILE_WRITERS.has(name) || (EXPORTERS.has(name) && (namesPlace || positional.length > 0));
}
