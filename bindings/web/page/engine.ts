// Runs jobs in a worker. A newer task replaces an older one, and any can be stopped.
import { unpacked } from "./bytes";
import { element } from "./dom";
import type { Jobs } from "./jobs";

/** A job's refusal. The line is 0 unless it concerns a place in the model. */
export class Mistake extends Error {
  constructor(
    message: string,
    readonly line = 0,
    readonly column = 1,
  ) {
    super(message);
  }
}

export class Stopped extends Error {}

const compiled = unpacked(element("module").textContent)
  .arrayBuffer()
  .then((bytes) => WebAssembly.compile(bytes));
const script = URL.createObjectURL(new Blob([BUILT_IN.worker], { type: "text/javascript" }));
const busy = new Set<Engine>();

/** For so many milliseconds a task may go on after a newer has come, so that a moving slider shows results. */
const patience = 300;

export class Engine {
  private worker?: Worker;
  private abandon?: (reason: Error) => void;
  private waiting?: () => Promise<void>;
  private wake?: () => void;
  private deadline?: number;
  private isInterrupted = false;

  /** `report` is told what a task throws, unless a newer task has replaced it. */
  constructor(private readonly report: (error: Error) => void) {}

  static stopAll(): void {
    for (const engine of busy) {
      engine.waiting = undefined;
      engine.interrupt();
    }
  }

  get hasNewerTask(): boolean {
    return this.waiting !== undefined;
  }

  start(task: () => Promise<void>): void {
    this.waiting = task;
    this.wake?.();
    if (busy.has(this)) this.deadline ??= window.setTimeout(() => this.interrupt(), patience);
    else void this.work();
  }

  /** For a task that would rather be replaced than go on at once. */
  rest(milliseconds: number): Promise<void> {
    return new Promise((resolve) => (this.hasNewerTask ? resolve() : setTimeout((this.wake = resolve), milliseconds)));
  }

  /** Only for a task, and one at a time. */
  async ask<Kind extends keyof Jobs>(kind: Kind, job: Jobs[Kind][0]): Promise<Jobs[Kind][1] & { notes: string[] }> {
    type Answer = Jobs[Kind][1] & { notes: string[]; mistake?: string; line?: number; column?: number };
    const question = JSON.stringify({ kind, job }, (_key, value: unknown) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
    if (this.isInterrupted) throw new Stopped("Stopped.");
    const isNew = !this.worker;
    const worker = (this.worker ??= new Worker(script));
    const answer = await new Promise<Answer>((resolve, reject) => {
      this.abandon = reject;
      worker.onmessage = ({ data }: MessageEvent<Answer>) => resolve(data);
      worker.onerror = worker.onmessageerror = () => reject(new Error("this browser cannot start the solver"));
      if (isNew) compiled.then((module) => worker.postMessage({ module, question }), reject);
      else worker.postMessage({ question });
    });
    if (answer.mistake !== undefined) throw new Mistake(answer.mistake, answer.line, answer.column);
    return answer;
  }

  private interrupt(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.isInterrupted = true;
    this.abandon?.(new Stopped("Stopped."));
  }

  private async work(): Promise<void> {
    busy.add(this);
    document.body.ariaBusy = "true";
    // Only a run that is long enough to notice shows its button.
    const showing = setTimeout(() => (element("busy").hidden = false), 300);
    for (let task; (task = this.waiting);) {
      clearTimeout(this.deadline);
      this.waiting = this.deadline = undefined;
      this.isInterrupted = false;
      await task().catch((error: Error) => this.hasNewerTask || this.report(error));
    }
    clearTimeout(this.deadline);
    this.deadline = undefined;
    busy.delete(this);
    clearTimeout(showing);
    if (busy.size > 0) return;
    document.body.ariaBusy = "false";
    element("busy").hidden = true;
  }
}
