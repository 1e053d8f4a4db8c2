// Gives OpenClaw the tools of `memsleep mcp` as its own, so that each call is for its agent's workspace, and no room gets any.

import { execFileSync } from "node:child_process";
import { createInterface } from "node:readline";

import { audienceOf } from "./audience.js";
import { QUICK_MS } from "./binary.js";

/** @typedef {import("./audience.js").Api} Api */
/** @typedef {import("./binary.js").Memsleep} Memsleep */
/** @typedef {{ name: string, description: string, inputSchema: any }} Tool */

const PREFIX = "memsleep__";
const HARMLESS = ["answer", "audit", "context", "entity", "questions", "recall", "remember", "review", "status", "tasks"];
/** These settle or take back something, which only the owner may ask for. */
const CHANGING = ["accept", "forget", "reject", "restore", "rollback", "undo"];
const PROTOCOL = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "openclaw", version: "1" } };

/**
 * One call, on a server of its own, so that nothing stays in memory and each call has the present configuration.
 * @param {Memsleep} memsleep
 * @param {string} workspace
 * @param {{ name: string, arguments: unknown }} params
 */
async function callTool(memsleep, workspace, params) {
  const { child, output } = memsleep.start(["--workspace", workspace, "mcp"]);
  const messages = [
    { id: 1, method: "initialize", params: PROTOCOL },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params },
  ];
  child.stdin?.write(messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join(""));
  if (child.stdout) createInterface(child.stdout).on("line", (line) => JSON.parse(line).id === 2 && child.stdin?.end());
  const { result, error } = JSON.parse((await output).trim().split("\n").at(-1) ?? "");
  if (error || result.isError) throw new Error(error?.message ?? result.content[0].text);
  return { content: result.content, details: undefined };
}

/**
 * @param {Api} api
 * @param {Memsleep} memsleep
 */
export function registerTools(api, memsleep) {
  /** @returns {Tool[]} */
  const listTools = () => {
    try {
      const options = { timeout: QUICK_MS, encoding: /** @type {const} */ ("utf8"), stdio: /** @type {const} */ ("pipe") };
      return JSON.parse(execFileSync(memsleep.program, [...memsleep.flags, "mcp", "--list"], options));
    } catch (error) {
      memsleep.warn(error);
      return [];
    }
  };
  api.registerTool(
    (context) => {
      const audience = audienceOf(api, context);
      if (audience === "shared") return null;
      const mayChange = audience === "private" && context.senderIsOwner !== false;
      const allowed = listTools().filter(({ name }) => HARMLESS.includes(name) || mayChange);
      return allowed.map(({ name, description, inputSchema }) => ({
        name: PREFIX + name,
        label: `memsleep ${name}`,
        description,
        parameters: inputSchema,
        execute: (_, given) => callTool(memsleep, memsleep.workspaceOf(context), { name, arguments: given }),
      }));
    },
    { names: [...HARMLESS, ...CHANGING].map((name) => PREFIX + name) },
  );
}
