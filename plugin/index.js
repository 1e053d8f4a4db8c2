// memsleep's OpenClaw plugin: recall before each private turn, auto-save after it, and a guard on memsleep's MCP tools.

import { execFile } from "node:child_process";

/** @typedef {import("openclaw/plugin-sdk/plugin-entry").OpenClawPluginApi} Api */
/** @typedef {{ command?: string[], capture?: boolean, workspace?: string }} Settings */
/** @typedef {{ agentId?: string, sessionKey?: string, workspaceDir?: string }} Session */
/** @typedef {"private" | "scheduled" | "shared"} Audience */

const TIME_LIMIT_MS = 10_000;
const OUR_TOOL = /^(?:mcp__)?memsleep__(.+)$/;
/** The tools that settle or take back something, which only the owner may ask for. */
const CHANGING_TOOLS = ["accept", "reject", "forget", "undo", "rollback", "restore"];
/** The parts of a session's key that stand for a room, another agent or a webhook. */
const SHARED_KEY = /(?:^|:)(?:group|channel|subagent|acp|hook)(?:[:-]|$)|@g\.us/;
const IDLE_HINT = "memsleep has questions about your memory. If nothing else needs you, use the memsleep-questions skill.";

/**
 * Whether the settings send the messages of some room to the main session. All that it has seen then reaches that room.
 * @param {Api["config"]} config
 * @returns {boolean}
 */
function sharesMainSession(config) {
  const bindings = config.bindings ?? [];
  const scopes = [config.session, ...bindings.map((binding) => ("session" in binding ? binding.session : undefined))];
  return config.session?.scope === "global" || scopes.some((scope) => scope?.groupScope === "main");
}

/**
 * Who reads what the model says in a session. OpenClaw withholds MEMORY.md from all but a private one.
 * @param {Api} api
 * @param {Session} session
 * @returns {Audience}
 */
function audienceOf(api, { agentId, sessionKey }) {
  if (!sessionKey) return "shared";
  const key = sessionKey.toLowerCase().replace(/^agent:[^:]+:/, "");
  if (SHARED_KEY.test(key)) return "shared";
  if (key.startsWith("cron:")) return "scheduled";
  if (!key.includes(":") && sharesMainSession(api.config)) return "shared";
  const chatType = api.runtime.agent.session.getSessionEntry({ agentId, sessionKey })?.chatType;
  return chatType === "group" || chatType === "channel" ? "shared" : "private";
}

class Memsleep {
  /** @param {Api} api */
  constructor(api) {
    this.api = api;
    /** @type {Settings} */
    this.settings = api.pluginConfig ?? {};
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
   * Runs a command without holding the gateway up. Whatever goes wrong is logged, and gives no output.
   * @param {Session} session
   * @param {string[]} words
   * @param {string} input
   * @returns {Promise<string>}
   */
  run(session, words, input) {
    const [program = "memsleep", ...flags] = this.settings.command ?? [];
    const args = [...flags, "--workspace", this.workspaceOf(session), ...words];
    return new Promise((resolve) => {
      const child = execFile(program, args, { timeout: TIME_LIMIT_MS }, (error, stdout, stderr) => {
        if (error || stderr.includes("error:")) this.api.logger.warn(`memsleep: ${stderr.trim() || error?.message}`);
        resolve(error ? "" : stdout);
      });
      // A program that is missing or has ended reads nothing, which the callback above reports.
      child.stdin?.on("error", () => {});
      child.stdin?.end(input);
    });
  }
}

/**
 * @param {Api} api
 * @param {Memsleep} memsleep
 */
function recallAndCapture(api, memsleep) {
  /** What the user wrote in each session's running turn. @type {Map<string | undefined, string>} */
  const turns = new Map();

  api.on("before_prompt_build", async (event, context) => {
    turns.delete(context.sessionKey);
    const isFromAPerson =
      (context.trigger ?? "user") === "user" && (context.inputProvenance?.kind ?? "external_user") === "external_user";
    const prompt = event.currentUserMessage ?? event.prompt;
    if (!prompt || !isFromAPerson || audienceOf(api, context) !== "private") return undefined;
    if (memsleep.settings.capture && !context.sessionKey?.includes("incognito")) turns.set(context.sessionKey, prompt);
    const recalled = await memsleep.run(context, ["context"], JSON.stringify({ prompt }));
    return recalled ? { prependContext: recalled } : undefined;
  });

  api.on("agent_end", async (event, context) => {
    const prompt = turns.get(context.sessionKey);
    turns.delete(context.sessionKey);
    if (prompt && event.success) await memsleep.run(context, ["capture"], JSON.stringify({ prompt }));
  });
}

/**
 * One MCP server serves all agents and all sessions, so each call is checked, and is told whose memory it is for.
 * @param {Api} api
 * @param {Memsleep} memsleep
 */
function guardTools(api, memsleep) {
  api.on("before_tool_call", (event, context) => {
    const tool = OUR_TOOL.exec(event.toolName)?.[1];
    if (!tool) return undefined;
    const audience = audienceOf(api, context);
    if (audience === "shared") {
      return { block: true, blockReason: "memsleep's tools work only in a private conversation." };
    }
    const isTheOwner = audience === "private" && context.requester?.senderIsOwner !== false;
    if (CHANGING_TOOLS.includes(tool) && !isTheOwner) {
      return { block: true, blockReason: "Only the owner can ask for that, in a private conversation." };
    }
    return { params: { ...event.params, workspace: memsleep.workspaceOf(context) } };
  });
}

/**
 * @param {Api} api
 * @param {Memsleep} memsleep
 */
function askWhenIdle(api, memsleep) {
  api.on("heartbeat_prompt_contribution", async (_, context) => {
    if (audienceOf(api, context) !== "private") return undefined;
    const waiting = await memsleep.run(context, ["--json", "questions", "--limit", "1"], "");
    return waiting && JSON.parse(waiting).questions.length > 0 ? { appendContext: IDLE_HINT } : undefined;
  });
}

export default {
  id: "memsleep",
  name: "memsleep",
  /** @param {Api} api */
  register(api) {
    const memsleep = new Memsleep(api);
    recallAndCapture(api, memsleep);
    guardTools(api, memsleep);
    askWhenIdle(api, memsleep);
  },
};
