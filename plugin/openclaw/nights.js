// Runs the daemon inside the gateway, for a plugin that OpenClaw has installed from the npm package.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

import { deliver } from "./chat.js";

/** @typedef {import("./audience.js").Api} Api */
/** @typedef {import("./binary.js").Memsleep} Memsleep */

/** So many looks pass before a daemon that has ended is started again. A service may be at work in its place. */
const LOOKS_BETWEEN_STARTS = 10;

export class Nights {
  isRunning = false;
  looksToWait = 0;

  /**
   * @param {Api} api
   * @param {Memsleep} memsleep
   */
  constructor(api, memsleep) {
    this.api = api;
    this.memsleep = memsleep;
  }

  /** @param {AbortSignal} signal */
  async keepRunning(signal) {
    if (this.isRunning || this.looksToWait-- > 0) return;
    const { api, memsleep } = this;
    await deliver(api, memsleep, ["welcome"]);
    const words = [...memsleep.flags, ...memsleep.everyWorkspace(), "plugin-daemon"];
    const daemon = spawn(memsleep.program, words, { signal, stdio: ["ignore", "ignore", "pipe"] });
    this.isRunning = true;
    createInterface(daemon.stderr).on("line", (line) => api.logger.info(`memsleep: ${line}`));
    daemon.on("error", (error) => signal.aborted || memsleep.warn(error));
    daemon.on("close", () => {
      this.isRunning = false;
      this.looksToWait = LOOKS_BETWEEN_STARTS;
    });
  }
}
