// Has each agent's own model answer the questions of its workspace, in a call with no tools.

import { existsSync } from "node:fs";

import { messageOf } from "./binary.js";

/** @typedef {import("./audience.js").Api} Api */
/** @typedef {import("./binary.js").Memsleep} Memsleep */
/** @typedef {{ id: string, prompt: string }} Question */

const CALL_LIMIT_MS = 600_000;
/** The waits after each failure at one question. The last is repeated. */
const RETRY_MINUTES = [5, 30, 120, 24 * 60];

export class Answerer {
  /** @type {Map<string, { failures: number, retryAt: number }>} */
  failed = new Map();

  /**
   * @param {Api} api
   * @param {Memsleep} memsleep
   */
  constructor(api, memsleep) {
    this.api = api;
    this.memsleep = memsleep;
  }

  /** @param {AbortSignal} signal */
  async answerAll(signal) {
    const { listAgentIds } = await import("openclaw/plugin-sdk/agent-scope-runtime");
    const agents = Map.groupBy(listAgentIds(this.api.config), (agentId) => this.memsleep.workspaceOf({ agentId }));
    for (const [workspace, [agentId]] of agents) {
      if (!existsSync(workspace)) continue;
      await this.answerFor(agentId, ["--workspace", workspace], signal).catch((error) => this.memsleep.warn(error));
    }
  }

  /**
   * @param {string} agentId
   * @param {string[]} flags
   * @param {AbortSignal} signal
   */
  async answerFor(agentId, flags, signal) {
    // An answer changes what the next question shows, and may bring another, so the list is fetched for each.
    const tried = new Set();
    for (let question; (question = await this.nextQuestion(flags, tried)); ) {
      const { id, prompt } = question;
      const { failures = 0 } = this.failed.get(id) ?? {};
      tried.add(id);
      try {
        const call = { agentId, message: prompt, timeoutMs: CALL_LIMIT_MS, signal };
        await this.memsleep.run([...flags, "answer", id], (await this.api.runtime.subagent.complete(call)).text);
        this.failed.delete(id);
      } catch (error) {
        if (signal.aborted) return;
        const minutes = RETRY_MINUTES[Math.min(failures, RETRY_MINUTES.length - 1)];
        this.failed.set(id, { failures: failures + 1, retryAt: Date.now() + minutes * 60_000 });
        await this.memsleep.run([...flags, "answer", id, "--failed"], messageOf(error));
      }
    }
  }

  /**
   * @param {string[]} flags
   * @param {Set<string>} tried
   * @returns {Promise<Question | undefined>}
   */
  async nextQuestion(flags, tried) {
    /** @type {{ questions: Question[] }} */
    const { questions } = JSON.parse(await this.memsleep.run([...flags, "--json", "questions"]));
    return questions.find(({ id }) => !tried.has(id) && Date.now() >= (this.failed.get(id)?.retryAt ?? 0));
  }
}
