import type { Service } from '../service.ts';
import type { Recorder } from './recorder.ts';

/** Turns the recording of a person's steps on and off, one change at a time, and keeps the widgets told. */
export class RecorderSwitch {
  current?: Recorder;
  readonly #service: Service;
  #changing: Promise<unknown> = Promise.resolve();

  constructor(service: Service) {
    this.#service = service;
  }

  /** A proof starts from a clean context, so a new flow does too. Otherwise it goes on from the last step. */
  start(url: string, fresh: boolean): Promise<void> {
    return this.#inTurn(async () => {
      const service = this.#service;
      const { session } = service.pipeline;
      await this.#stop();
      service.pipeline.appOrigin = new URL(url).origin;
      if (fresh || !session.hasPage || session.recording !== session.flow)
        await service.call('browser_navigate', { url, fresh });
      let told = '';
      const { Recorder } = await import('./recorder.ts');
      const recorder: Recorder = new Recorder(session, {
        changed() {
          const notice = JSON.stringify(service.stepsNotice());
          if (notice !== told) service.announceSteps();
          told = notice;
        },
        problem: (message) => service.widgets.broadcast({ type: 'error', payload: { message } }),
        ended: () => void (this.current === recorder && this.stop()),
      });
      await recorder.start();
      this.current = recorder;
      await session.livePage?.bringToFront();
    });
  }

  stop(): Promise<void> {
    return this.#inTurn(() => this.#stop());
  }

  async #stop(): Promise<void> {
    await this.current?.stop();
    this.current = undefined;
  }

  #inTurn(change: () => Promise<void>): Promise<void> {
    const done = this.#changing.then(change).finally(() => this.#service.announceSteps());
    this.#changing = done.catch(() => {});
    return done;
  }
}
