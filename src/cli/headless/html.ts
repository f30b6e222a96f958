import { realpathSync } from 'node:fs';
import { basename } from 'node:path';
import { languageOf } from '../../core/notebook/language.ts';
import { describeOutdatedIn } from '../../core/running/wording.ts';
import { assetRoutes } from '../../server/http/page-routes.ts';
import { Blobs } from '../../server/notebooks/blobs.ts';
import { createRoutes } from '../../server/notebooks/routes.ts';
import { Folder } from '../../server/workspace/paths.ts';
import { folderHolds } from '../../system/real-path.ts';
import { openNotebook } from './notebook.ts';
import { placeIn } from './place.ts';
import { loadViews } from './views.ts';

/** The page's export. Its images and libraries come through the server's own routes, with nothing listening. */
export async function htmlOf(name: string, withCode: boolean): Promise<string> {
  const { document, kernel, folder, identity, loadRunner } = await openNotebook(name, {});
  const runner = await loadRunner();
  await runner.recall();
  await runner.analysed;
  const outdated = describeOutdatedIn(document.cells, runner);

  // Images may come from wherever they could for a Sayso that was started here.
  const here = realpathSync.native('.');
  const root = folderHolds(here, folder.root) ? here : folder.root;
  const { routes, filesUrl } = createRoutes(new Blobs(), new Folder(root));
  const app = routes.route('/', assetRoutes());
  const { toHtml } = await loadViews();
  return toHtml(document.notebook, {
    path: placeIn(root, identity.place.absolute).path,
    title: basename(name).replace(/\.ipynb$/i, ''),
    language: languageOf(document.metadata) ?? kernel.info.language,
    outdated,
    withCode,
    server: { filesUrl, fetch: async (url) => app.request(url) },
  });
}
