// memsleep's OpenClaw plugin: recall and auto-save around each private turn, the tools, the nights' questions and the digest.

import { setTimeout as sleep } from "node:timers/promises";

import { audienceOf } from "./openclaw/audience.js";
import { Memsleep, QUICK_MS } from "./openclaw/binary.js";
import { registerCommand, sendDigest } from "./openclaw/chat.js";
import { Nights } from "./openclaw/nights.js";
import { Answerer } from "./openclaw/questions.js";
import { registerTools } from "./openclaw/tools.js";

/** @typedef {import("./openclaw/audience.js").Api} Api */
/** @typedef {import("./openclaw/audience.js").Session} Session */

const POLL_SECONDS = 60;
/** The channels start beside us. */
const START_SECONDS = 5;

/**
 * @param {Api} api
 * @param {Memsleep} memsleep
 */
function recallAndCapture(api, memsleep) {
  /** What the user wrote in each session's running turn. @type {Map<string | undefined, string>} */
  const turns = new Map();
  /** Whatever goes wrong is logged, and gives no output. @type {(session: Session, name: string, prompt: string) => Promise<string | void>} */
  const runHook = (session, name, prompt) =>
    memsleep
      .run(["--workspace", memsleep.workspaceOf(session), name], JSON.stringify({ prompt }), QUICK_MS)
      .catch((error) => memsleep.warn(error));

  api.on("before_prompt_build", async (event, context) => {
    turns.delete(context.sessionKey);
    const isFromAPerson =
      (context.trigger ?? "user") === "user" && (context.inputProvenance?.kind ?? "external_user") === "external_user";
    const prompt = event.currentUserMessage ?? event.prompt;
    if (!prompt || !isFromAPerson || audienceOf(api, context) !== "private") return undefined;
    if (memsleep.settings.capture && !context.sessionKey?.includes("incognito")) turns.set(context.sessionKey, prompt);
    const recalled = await runHook(context, "context", prompt);
    return recalled ? { prependContext: recalled } : undefined;
  });

  api.on("agent_end", async (event, context) => {
    const prompt = turns.get(context.sessionKey);
    turns.delete(context.sessionKey);
    if (prompt && event.success) await runHook(context, "capture", prompt);
  });
}

/**
 * For as long as the gateway runs, it sees to the daemon of a package, answers what waits, and then sends the digest if that is due.
 * @param {Api} api
 * @param {Memsleep} memsleep
 */
function keepWatch(api, memsleep) {
  const answerer = new Answerer(api, memsleep);
  const { lendModel = memsleep.isPackaged, pollSeconds = POLL_SECONDS } = memsleep.settings;
  let stopping = new AbortController();
  /** @param {AbortSignal} signal */
  const watch = async (signal) => {
    const nights = memsleep.isPackaged ? new Nights(api, memsleep) : undefined;
    let seconds = Math.min(START_SECONDS, pollSeconds);
    for (; await sleep(seconds * 1000, true, { signal, ref: false }).catch(() => false); seconds = pollSeconds) {
      await nights?.keepRunning(signal).catch((error) => memsleep.warn(error));
      if (lendModel) await answerer.answerAll(signal).catch((error) => memsleep.warn(error));
      await sendDigest(api, memsleep).catch((error) => memsleep.warn(error));
    }
  };
  api.registerService({
    id: "memsleep",
    start() {
      stopping = new AbortController();
      void watch(stopping.signal);
    },
    stop: () => stopping.abort(),
  });
}

export default {
  id: "memsleep",
  name: "memsleep",
  /** @param {Api} api */
  register(api) {
    const memsleep = new Memsleep(api);
    recallAndCapture(api, memsleep);
    registerTools(api, memsleep);
    registerCommand(api, memsleep);
    keepWatch(api, memsleep);
  },
};
