import { relative, sep } from 'node:path';
import type { Audit } from '../audit.ts';
import type { Flow } from '../flows/flow.ts';
import { detailOf, hiderFor, labelOf } from '../flows/masking.ts';
import { saveSpec } from '../spec/save.ts';
import type { Input, ToolName } from './definitions.ts';
import { counted, detailLines, matrixText, messageLines, quoted } from './text.ts';

type Handlers = {
  [Name in ToolName]: (audit: Audit, input: Input<Name>, signal: AbortSignal) => string | Promise<string>;
};

const BODY_SHOWN = 6000;

function statusOf({ response, error, completedAt }: Flow): string {
  if (!response) return error ? `failed (${error})` : 'waiting';
  if (response.status === 101) return '101 WebSocket';
  const type = response.headers['content-type']?.split(';')[0]?.split('/')[1] ?? '';
  return [response.status, type, completedAt ? `${response.body.size} B` : 'streaming'].filter(Boolean).join(' ');
}

const originOf = ({ replay }: Flow) =>
  replay ? ` (replay of ${replay.of}${replay.as ? ` as ${replay.as}` : ''})` : '';

export const HANDLERS: Handlers = {
  list_flows(audit, { filter = '', limit = 60 }) {
    const { flows, scope } = audit;
    const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
    // The masked text is searched, or a filter could be used to guess a token.
    const hasWords = (text: string) => words.every((word) => text.toLowerCase().includes(word));
    const lineOf = (flow: Flow) => `${flow.id} ${audit.label(flow)} → ${statusOf(flow)}${originOf(flow)}`;
    const matching = flows.all
      .filter((flow) => words.length === 0 || hasWords(`${labelOf(flow.request, scope.app.url)} ${statusOf(flow)}`))
      .filter((flow) => words.length === 0 || hasWords(lineOf(flow)));
    const lines = matching.slice(-limit).map(lineOf);
    const elsewhere = [...scope.passedOver.keys()].filter((origin) => !scope.has(origin));
    if (elsewhere.length > 0)
      lines.push(`Not captured, as "origins" in hover.config does not list them: ${elsewhere.join(', ')}`);
    const head =
      flows.all.length === 0
        ? `No flows yet. Use the app at ${scope.origins[0]} in the browser.`
        : `${counted(matching.length, 'flow')}${filter ? ` of ${flows.all.length}` : ''}${matching.length > limit ? `, of which these are the latest ${limit}` : ''}.${flows.dropped > 0 ? ` ${flows.dropped} older ones were dropped.` : ''}`;
    return lines.length > 0 ? `${head}\n${quoted(lines)}` : head;
  },

  get_flow(audit, { id }) {
    const flow = audit.flows.get(id);
    const detail = detailOf(flow, hiderFor(audit.flows, flow), BODY_SHOWN);
    return quoted([`${flow.id} ${audit.label(flow)}${originOf(flow)}`, ...detailLines(detail, statusOf(flow))]);
  },

  async replay_flow(audit, { intent, expectStatus, ...replay }, signal) {
    if (intent !== undefined && expectStatus === undefined)
      throw new Error('A check needs expectStatus as well as intent.');
    const flow = await audit.replay(replay, signal);
    const { response } = detailOf(flow, hiderFor(audit.flows, flow), BODY_SHOWN);
    const status = flow.response?.status ?? 0;
    const lines = [`Flow ${flow.id}${originOf(flow)}: ${statusOf(flow)}.`];
    if (flow.response?.headers.location && status >= 300) lines.push('The redirect was not followed.');
    if (expectStatus !== undefined) {
      lines.push(
        status === expectStatus ? 'That is the expected status.' : `FAILED: a secure app would answer ${expectStatus}.`,
      );
      if (intent) {
        audit.record({ flow, intent, expectStatus });
        const payload = {
          id: flow.id,
          intent: await audit.ctx.mask(hiderFor(audit.flows)(intent)),
          expectStatus,
          status,
        };
        audit.ctx.broadcast({ type: 'security:check:recorded', payload });
        lines.push('The check is kept for save_security_spec.');
      }
    }
    return `${lines.join(' ')}\n${quoted([audit.label(flow), ...(response ? messageLines(response) : [])])}`;
  },

  clear_flows(audit) {
    const { length } = audit.flows.all;
    audit.clear();
    return `Cleared ${counted(length, 'flow')}.`;
  },

  access_matrix: async (audit, input, signal) => matrixText(audit.summary(await audit.matrix(input, signal))),

  async save_security_spec(audit, input) {
    const { path, slug, tests, red, untried, notes } = await saveSpec(audit, input);
    return [
      `Saved ${relative(audit.ctx.devRoot, path).replaceAll(sep, '/')} with ${counted(tests, 'test')}.`,
      red > 0
        ? `It asserts the secure behaviour, so it is red until the app is fixed: ${counted(red, 'test')} should fail now.`
        : `None of them found a hole${untried > 0 ? '' : ', so it should be green'}.`,
      ...(untried > 0 ? [`Only a run shows the result of ${counted(untried, 'test')} of a deletion.`] : []),
      `It has not been run. Run it with verify_specs and specs: ${JSON.stringify([`${slug}.security`])}.`,
      ...notes,
    ].join('\n');
  },
};
