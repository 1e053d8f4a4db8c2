// The digest in the owner's chat, and the /memsleep command that answers it. No model takes part in either.

import { once } from "node:events";
import { createInterface } from "node:readline";

import { SHARED_KEY, audienceOf } from "./audience.js";
import { messageOf } from "./binary.js";

/** @typedef {import("./audience.js").Api} Api */
/** @typedef {import("./binary.js").Memsleep} Memsleep */
/** @typedef {import("openclaw/plugin-sdk/interactive-runtime").MessagePresentationButton} Button */
/** @typedef {{ text: string, buttons: { label: string, command: string }[] }} Message */

/** On these channels a bare id would be taken for a room. */
const NAMES_USERS = ["discord", "slack", "mattermost", "msteams", "matrix", "feishu"];

/**
 * The buttons of one item share a row.
 * @param {Message} message
 * @param {string} channel
 */
function payloadOf({ text, buttons }, channel) {
  /** @type {(button: Message["buttons"][number]) => Button} */
  const drawn = ({ label, command }) => ({
    label,
    action: channel === "telegram" ? { type: "callback", value: command.replace("/memsleep ", "memsleep:") } : { type: "command", command },
  });
  const rows = Map.groupBy(buttons, ({ command }) => (command.includes(" undo ") ? "undo" : command.split(" ").at(-1)));
  const blocks = [...rows.values()].map((row) => ({ type: /** @type {const} */ ("buttons"), buttons: row.map(drawn) }));
  return blocks.length > 0 ? { text, presentation: { blocks } } : { text };
}

/**
 * The first owner who is named with a channel. Others who may talk to the agent are not taken for one.
 * @param {Api["config"]} config
 * @returns {{ channel: string, to: string } | undefined}
 */
function ownerIn(config) {
  for (const entry of config.commands?.ownerAllowFrom ?? []) {
    const [, channel, id] = /^([^:*]+):([^*-][^*]*)$/.exec(String(entry)) ?? [];
    if (!id || SHARED_KEY.test(id)) continue;
    return { channel, to: NAMES_USERS.includes(channel) && !id.startsWith("user:") ? `user:${id}` : id };
  }
  return undefined;
}

/**
 * @param {Api} api
 * @param {Memsleep} memsleep
 */
export async function sendDigest(api, memsleep) {
  if (ownerIn(api.config)) await deliver(api, memsleep, ["digest", "--deliver"]);
}

/**
 * Sends what a command prints to the owner, or to the log if none is named. memsleep counts it as told only once it hears so.
 * @param {Api} api
 * @param {Memsleep} memsleep
 * @param {string[]} words
 */
export async function deliver(api, memsleep, words) {
  const owner = ownerIn(api.config);
  const { child, output } = memsleep.start([...memsleep.everyWorkspace(), "--json", ...words]);
  try {
    const firstLine = child.stdout ? once(createInterface(child.stdout), "line") : [];
    /** @type {Message} */
    const message = JSON.parse((await Promise.race([firstLine, output]))[0]);
    if (message.text && owner) {
      const { sendDurableMessageBatch } = await import("openclaw/plugin-sdk/channel-outbound");
      const payloads = [payloadOf(message, owner.channel)];
      const sent = await sendDurableMessageBatch({ cfg: api.config, ...owner, payloads, deliveryRetryOwner: "caller" });
      if (sent.status === "failed") throw sent.error;
    } else if (message.text) {
      api.logger.warn(message.text);
    }
    child.stdin?.write("sent");
  } finally {
    child.stdin?.end();
    await output;
  }
}

/**
 * `memsleep connect`, for an owner who has no terminal. What the choices do not name stays as it is.
 * @param {Memsleep} memsleep
 * @param {string[]} choices
 * @returns {Promise<string>}
 */
async function connect(memsleep, choices) {
  const { capture, lendModel, workspace } = memsleep.settings;
  const chosen = new Map([["model", lendModel !== false], ["capture", capture === true]]);
  for (const choice of choices) {
    const [, no, name] = /^-*(no-)?(autopilot|capture|model)$/.exec(choice) ?? [];
    if (!name) return "`/memsleep connect` takes `autopilot`, `capture` and `model`, and each with `no-` before it.";
    chosen.set(name, !no);
  }
  const flags = [
    ...(workspace ? ["--workspace", workspace] : []),
    ...(chosen.get("model") ? [] : ["--no-model"]),
    ...(chosen.get("capture") ? ["--capture"] : []),
    ...(chosen.has("autopilot") ? [chosen.get("autopilot") ? "--autopilot" : "--no-autopilot"] : []),
  ];
  return memsleep.run(["connect", "openclaw", ...flags]);
}

/**
 * @param {Api} api
 * @param {Memsleep} memsleep
 */
export function registerCommand(api, memsleep) {
  // Telegram hands a button with a plugin's command to the model. So there it is a callback, which types the command.
  api.registerInteractiveHandler({
    channel: "telegram",
    namespace: "memsleep",
    handler: (/** @type {any} */ { callback }) => ({ handled: true, submitText: `/memsleep ${callback.payload}` }),
  });
  api.registerCommand({
    name: "memsleep",
    description: "Review, accept, reject or undo changes to memory",
    acceptsArgs: true,
    // In a chat, only an owner has this.
    requiredScopes: ["operator.admin"],
    async handler(context) {
      const isInARoom = [context.from, context.to].some((address) => SHARED_KEY.test(address ?? ""));
      if (isInARoom || audienceOf(api, context) !== "private") {
        return { text: "/memsleep works only in a private conversation." };
      }
      context.assertOwnerCurrent?.();
      try {
        const [verb, ...choices] = (context.args ?? "").trim().toLowerCase().split(/\s+/);
        if (verb === "connect") return { text: await connect(memsleep, choices) };
        const reply = await memsleep.run([...memsleep.everyWorkspace(), "--json", "chat"], context.args);
        return payloadOf(JSON.parse(reply), context.channel);
      } catch (error) {
        return { text: `memsleep: ${messageOf(error)}` };
      }
    },
  });
}
