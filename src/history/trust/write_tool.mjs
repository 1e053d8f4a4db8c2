// Runs inside the `openclaw` program, in place of its command line, and has OpenClaw's own `write` tool record changes.
//
// Each line of input is one change. The tool gets a file system that holds only that file, as a sandbox gives it one.
// So OpenClaw's code decides on the record and stores it, and memsleep's writer alone touches the real file.

import { Buffer } from "node:buffer";
import { log } from "node:console";
import { realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { relative, resolve } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { isMainThread } from "node:worker_threads";

/** @typedef {{ root: string, path: string, before: string, after: string, trusted: boolean }} Change */
/** @typedef {{ name: string, execute(call: string, input: { path: string, content: string }): Promise<unknown> }} Tool */
/** @typedef {{ createOpenClawCodingTools(options: object): Tool[] }} Sdk */

/**
 * @param {Change} change
 * @returns {object}
 */
function sandboxWith({ root, before }) {
  let content = Buffer.from(before);
  const fsBridge = {
    resolvePath: (/** @type {{ filePath: string }} */ { filePath }) => {
      const place = resolve(root, filePath);
      return { hostPath: place, containerPath: place, relativePath: relative(root, place) };
    },
    readFile: async () => content,
    writeFile: async (/** @type {{ data: string }} */ { data }) => void (content = Buffer.from(data)),
    stat: async () => ({ type: "file", size: content.length, mtimeMs: 0 }),
    mkdirp: async () => {},
  };
  const folders = { workspaceDir: root, agentWorkspaceDir: root, containerWorkdir: root };
  return { enabled: true, workspaceAccess: "rw", docker: {}, tools: { allow: ["write"] }, fsBridge, ...folders };
}

/**
 * @param {Sdk} sdk
 * @param {Change} change
 */
async function record(sdk, change) {
  const tools = sdk.createOpenClawCodingTools({
    workspaceDir: change.root,
    senderIsOwner: change.trusted,
    sandbox: sandboxWith(change),
    toolConstructionPlan: { includeBaseCodingTools: true },
  });
  const write = tools.find((tool) => tool.name === "write");
  if (!write) throw new Error("it offers no `write` tool");
  await write.execute("memsleep", { path: resolve(change.root, change.path), content: change.after });
}

/** @param {string} outcome */
function reply(outcome) {
  log(`\nmemsleep: ${outcome.replaceAll("\n", " ")}`);
}

async function serve() {
  const entry = createRequire(realpathSync(process.argv[1] ?? "")).resolve("openclaw/plugin-sdk/agent-harness");
  /** @type {Sdk} */
  const sdk = await import(pathToFileURL(entry).href);
  reply("ok");
  for await (const line of createInterface({ input: process.stdin })) {
    await record(sdk, JSON.parse(line));
    reply("ok");
  }
}

// Node runs this in OpenClaw's worker threads too.
if (isMainThread) {
  delete process.env.NODE_OPTIONS;
  await serve().catch((error) => reply(String(error)));
  process.exit(0);
}
