// Runs the memsleep binary without holding the gateway up.

import { execFile } from "node:child_process";

import { packagedBinary } from "./packaged.js";

/** @typedef {import("./audience.js").Api} Api */
/** @typedef {import("./audience.js").Session} Session */
/** @typedef {{ command?: string[], capture?: boolean, lendModel?: boolean, pollSeconds?: number, workspace?: string }} Settings */

/** For a hook, which a turn waits for, and for all else. */
export const QUICK_MS = 10_000;
const PATIENT_MS = 180_000;
const MAX_OUTPUT_BYTES = 64 << 20;

export class Memsleep {
  /** @param {Api} api */
  constructor(api) {
    this.api = api;
    /** @type {Settings} */
    this.settings = api.pluginConfig ?? {};
    const packaged = packagedBinary();
    this.isPackaged = packaged !== undefined;
    const [program = packaged ?? "memsleep", ...flags] = this.settings.command ?? [];
    this.program = program;
    this.flags = flags;
  }

  /**
   * @param {Session} session
   * @returns {string}
   */
  workspaceOf({ agentId, workspaceDir }) {
    const { runtime, config } = this.api;
    return this.settings.workspace ?? workspaceDir ?? runtime.agent.resolveAgentWorkspaceDir(config, agentId ?? "main");
  }

  /**
   * The flags for a command on the workspaces of all agents.
   * @returns {string[]}
   */
  everyWorkspace() {
    return ["--agent", "openclaw", ...(this.settings.workspace ? ["--workspace", this.settings.workspace] : [])];
  }

  /**
   * Starts a command, and leaves its standard input open. It fails with memsleep's own words.
   * @param {string[]} words
   * @param {number} timeout
   * @returns {{ child: import("node:child_process").ChildProcess, output: Promise<string> }}
   */
  start(words, timeout = PATIENT_MS) {
    const { promise: output, resolve, reject } = Promise.withResolvers();
    const options = { timeout, maxBuffer: MAX_OUTPUT_BYTES };
    const child = execFile(this.program, [...this.flags, ...words], options, (error, stdout, stderr) => {
      const said = /^error: (.*)/m.exec(stderr)?.[1];
      if (error || said) reject(new Error(said ?? (stdout.trim() || error?.message)));
      else resolve(stdout);
    });
    // A program that is missing or has ended reads nothing, which the callback above reports.
    child.stdin?.on("error", () => {});
    return { child, output };
  }

  /**
   * @param {string[]} words
   * @param {string} input
   * @param {number} [timeout]
   * @returns {Promise<string>}
   */
  run(words, input = "", timeout = undefined) {
    const { child, output } = this.start(words, timeout);
    child.stdin?.end(input);
    return output;
  }

  /** @param {unknown} error */
  warn(error) {
    this.api.logger.warn(`memsleep: ${messageOf(error)}`);
  }
}

/**
 * @param {unknown} error
 * @returns {string}
 */
export function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
