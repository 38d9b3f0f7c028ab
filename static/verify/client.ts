import { messageOf } from "../dom";
import type { Job, Module, Reply, Report, Request } from "./protocol";
import { showError, showProgress, showReport } from "./results";

// A Worker that the browser kills sends no event, so silence this long counts as death.
const SILENCE_MS = 120_000;

/** Owns the Worker, and starts a new one whenever the last has died or is still busy. */
export class Verifier {
  private worker: Worker | undefined;
  private abandon: (() => void) | undefined;
  private latest = 0;

  constructor(
    private readonly workerUrl: string,
    private readonly module: Module,
  ) {}

  /** Starts loading the module, for a reader who is about to need it. */
  warm(): Worker {
    if (!this.worker) {
      this.worker = new Worker(this.workerUrl);
      this.worker.onerror = () => this.stop();
      this.worker.onmessage = () => this.stop(); // an idle Worker speaks only of its failure
      this.worker.postMessage({ kind: "start", module: this.module } satisfies Request);
    }
    return this.worker;
  }

  /** Drops the job in hand, if there is one. */
  cancel(): void {
    this.latest++;
    this.abandon?.();
  }

  /** Runs a job, and shows its progress and its outcome in results. */
  async run(results: HTMLElement, prepare: () => Promise<Job>, command: string): Promise<void> {
    this.cancel();
    const turn = this.latest;
    showProgress(results, "Loading the verifier", 0, 0);
    try {
      const job = await prepare();
      const report = turn === this.latest && (await this.ask(job, results));
      if (report && turn === this.latest) await showReport(results, report, command);
    } catch (error) {
      if (turn === this.latest) showError(results, messageOf(error));
    }
  }

  private stop(): void {
    this.worker?.terminate();
    this.worker = undefined;
  }

  private ask(job: Job, results: HTMLElement): Promise<Report> {
    const worker = this.warm();
    return new Promise((resolve, reject) => {
      let watchdog = 0;
      const settle = () => {
        clearTimeout(watchdog);
        this.abandon = undefined;
        worker.onerror = worker.onmessage = () => this.stop();
      };
      const fail = (reason: string) => {
        settle();
        this.stop();
        reject(new Error(reason));
      };
      const wait = () => {
        clearTimeout(watchdog);
        watchdog = setTimeout(() => fail("the verifier stopped answering"), SILENCE_MS);
      };
      this.abandon = () => {
        fail("a newer check took its place");
        showError(results, "a newer check took its place");
      };
      worker.onerror = (event) => fail(event.message || "the verifier could not be started");
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        wait();
        if (data.kind === "progress") return showProgress(results, data.text, data.done, data.total);
        if (data.kind === "error") return fail(data.message);
        settle();
        resolve(data.report);
      };
      wait();
      worker.postMessage(job satisfies Request);
    });
  }
}
