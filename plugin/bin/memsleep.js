#!/usr/bin/env node
// The `memsleep` command of the npm package. Hooks and services are given the binary's own path, and do not pass here.

import { spawn } from "node:child_process";
import { constants } from "node:os";

import { PLATFORM_PACKAGE, packagedBinary } from "../openclaw/packaged.js";

const binary = packagedBinary();
if (!binary) {
  console.error(`error: the package ${PLATFORM_PACKAGE}, which holds the program, is not installed`);
  console.error("hint: Install again without --omit=optional. It is built for macOS and for Linux with glibc; elsewhere use cargo.");
  process.exit(1);
}
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
