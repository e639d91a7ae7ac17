import { report, stopping } from './channel.ts';

/** From outside, the page's own `history.back()` looks like the browser's Back button, so the page owns up to it. */
export function watchTraversals(): void {
  const watched = [
    [History.prototype, ['back', 'forward', 'go']],
    [Navigation.prototype, ['back', 'forward', 'traverseTo']],
  ] as const;
  for (const [owner, names] of watched)
    for (const name of names) {
      const original = Reflect.get(owner, name);
      const apply: ProxyHandler<() => void>['apply'] = (...call) => {
        report({ kind: 'traverse' });
        return Reflect.apply(...call);
      };
      Reflect.set(owner, name, new Proxy(original, { apply }));
      stopping.signal.addEventListener('abort', () => Reflect.set(owner, name, original));
    }
}
