import type { Subject } from '../approval/card.ts';
import { describeRule, type MachineRequest, type Rule } from '../approval/rule.ts';

/** A file's name as the person reads it, and where it is once every link is followed. */
export interface ResolvedPath {
  readonly shown: string;
  readonly real: string;
}

export type Search = Omit<Extract<Subject, { kind: 'search' }>, 'kind' | 'path'>;

export function pageRequest(url: string): MachineRequest {
  const address = URL.canParse(url) ? new URL(url) : null;
  const isWeb = address?.protocol === 'https:' || address?.protocol === 'http:';
  // The parsed form shows a look-alike host name for what it is.
  return request({ kind: 'web', url: address?.href ?? url }, isWeb ? { kind: 'site', origin: address.origin } : null);
}

export function fileRequest(path: ResolvedPath, before: string | null, after: string): MachineRequest {
  return request({ kind: 'file', path: path.shown, before, after }, { kind: 'file', path: path.real });
}

export function readRequest(path: ResolvedPath, holdsSecrets = false): MachineRequest {
  const subject = { kind: 'read', path: path.shown, ...(holdsSecrets && { holdsSecrets }) } as const;
  return request(subject, { kind: 'read', path: path.real });
}

export function searchRequest(path: ResolvedPath, search: Search): MachineRequest {
  return request({ kind: 'search', path: path.shown, ...search }, { kind: 'search', path: path.real, of: search.of });
}

/** What Sayso can't tell the effect of asks every time. */
export function otherRequest(title: string, detail: string): MachineRequest {
  return request({ kind: 'other', title, detail }, null);
}

/** Only the rule that it offers covers it. */
function request(subject: Subject, offer: Rule | null): MachineRequest {
  return {
    subject,
    offer,
    coveredBy: (rules) => (offer ? rules.find((rule) => describeRule(rule) === describeRule(offer)) : undefined),
  };
}
