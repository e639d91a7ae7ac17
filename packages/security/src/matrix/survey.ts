import { messageOf } from 'hoverweave/plugin-kit';
import type { Answer, Call, Flow } from '../flows/flow.ts';
import { missingFrom, withProof } from '../flows/send.ts';
import type { Viewer } from '../flows/viewers.ts';
import { failedView, type View, viewOf } from './view.ts';

const AT_ONCE = 4;

export type Send = (call: Call) => Promise<Answer>;

export const callKey = ({ method, url, body }: Call): string => `${method} ${url} ${body.text}`;

/** The answer that the browser got, unless it came from a cache or is not whole. */
export function capturedView({ response, completedAt, error }: Flow): View | undefined {
  return response && completedAt && !error && response.status !== 304 ? viewOf(response) : undefined;
}

/** Who got what. Each viewer is asked for each call once. */
export class Survey {
  readonly #send: Send;
  readonly #views = new Map<Viewer, Map<string, { call: Call; view: View }>>();

  constructor(send: Send) {
    this.#send = send;
  }

  view(call: Call, viewer: Viewer): View | undefined {
    return this.#views.get(viewer)?.get(callKey(call))?.view;
  }

  viewsOf(viewer: Viewer): { call: Call; view: View }[] {
    return [...(this.#views.get(viewer)?.values() ?? [])];
  }

  note(call: Call, viewer: Viewer, view: View): void {
    this.#views.set(viewer, (this.#views.get(viewer) ?? new Map()).set(callKey(call), { call, view }));
  }

  async gather(calls: Call[], viewers: Viewer[]): Promise<void> {
    const pairs = calls.flatMap((call) => viewers.map((viewer) => ({ call, viewer })));
    const waiting = pairs.values();
    const work = async () => {
      for (const { call, viewer } of waiting)
        if (!this.view(call, viewer)) this.note(call, viewer, await this.ask(call, viewer));
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
  }

  /** Asks anew, and keeps nothing. */
  async ask(call: Call, viewer: Viewer): Promise<View> {
    const proof = viewer.proofFor(new URL(call.url));
    const view = await this.#send(withProof(call, proof)).then(viewOf, (error) => failedView(messageOf(error)));
    const missing = viewer.kind === 'account' && view.state === 'refused' && missingFrom(proof, call);
    return missing ? { ...view, state: 'failed', problem: `its page has sent no ${missing} to replay with` } : view;
  }
}
