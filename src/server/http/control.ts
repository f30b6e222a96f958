import { Hono } from 'hono';
import { z } from 'zod';
import { messageOf } from '../../core/errors.ts';
import { bearerToken, hashSecret } from '../auth/secret.ts';

/** What a second `sayso` asks of the one that already serves the folder. */
export const visit = z.object({ notebook: z.string().nullable(), open: z.boolean(), agentToken: z.boolean() });
export type Visit = z.infer<typeof visit>;

export interface Addresses {
  readonly url: string;
  readonly mcp: string;
  readonly agentToken?: string;
}

export function holdsToken(authorization: string | undefined, token: string): boolean {
  return hashSecret(bearerToken(authorization)) === hashSecret(token);
}

export function controlRoutes(token: string, onVisit: (visit: Visit) => Promise<Addresses>): Hono {
  return new Hono().post('/control/visit', async (context) => {
    if (!holdsToken(context.req.header('authorization'), token)) return context.text('Not allowed.', 401);
    return onVisit(visit.parse(await context.req.json())).then(
      (addresses) => context.json(addresses),
      (error: unknown) => context.text(messageOf(error), 400),
    );
  });
}
