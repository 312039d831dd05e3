import { setImmediate as othersHaveStarted } from 'node:timers/promises';
import type { Clock } from '../../../lambdas/store/clock';

interface Job {
  readonly at: number;
  readonly work: () => unknown;
}

/** A virtual clock that runs one job at a time, each to its end, and jumps over the time between them. */
export class Timeline implements Clock {
  private time = Date.UTC(2026, 2, 2, 9);
  private readonly jobs: Job[] = [];

  now(): number {
    return this.time;
  }

  sleep(milliseconds: number): Promise<void> {
    return Promise.resolve(this.pass(milliseconds));
  }

  /** Sleeps side by side with any others that begin in the same turn of the event loop. */
  async overlap(milliseconds: number): Promise<void> {
    const end = this.time + milliseconds;
    await othersHaveStarted();
    this.pass(end - this.time);
  }

  pass(milliseconds: number): void {
    this.time += Math.max(0, Math.round(milliseconds));
  }

  later(seconds: number, work: Job['work']): void {
    this.jobs.push({ at: this.time + seconds * 1000, work });
    this.jobs.sort((a, b) => a.at - b.at);
  }

  forgetJobs(): void {
    this.jobs.length = 0;
  }

  /** Runs the first job that is due by `time`, and says whether there was one. */
  async runNext(time: number): Promise<boolean> {
    const [job] = this.jobs;
    if (!job || job.at > time) return false;
    this.jobs.shift();
    this.pass(job.at - this.time);
    await job.work();
    return true;
  }

  async runUntil(time: number): Promise<void> {
    while (await this.runNext(time));
    this.pass(time - this.time);
  }
}
