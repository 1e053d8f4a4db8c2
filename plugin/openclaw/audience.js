// Who reads what is said in a session.

/** @typedef {import("openclaw/plugin-sdk/plugin-entry").OpenClawPluginApi} Api */
/** @typedef {{ agentId?: string, sessionKey?: string, workspaceDir?: string }} Session */

/** The parts of a session's key, or of an address, that stand for a room, another agent or a webhook. */
export const SHARED_KEY = /(?:^|:)(?:group|channel|room|subagent|acp|hook)(?:[:-]|$)|@g\.us/i;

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
 * @returns {"private" | "scheduled" | "shared"}
 */
export function audienceOf(api, { agentId, sessionKey }) {
  if (!sessionKey) return "shared";
  const key = sessionKey.toLowerCase().replace(/^agent:[^:]+:/, "");
  if (SHARED_KEY.test(key)) return "shared";
  if (key.startsWith("cron:")) return "scheduled";
  if (!key.includes(":") && sharesMainSession(api.config)) return "shared";
  const chatType = api.runtime.agent.session.getSessionEntry({ agentId, sessionKey })?.chatType;
  return chatType === "group" || chatType === "channel" ? "shared" : "private";
}
