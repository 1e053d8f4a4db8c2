// Finds the binary that npm has installed beside this package.

import { createRequire } from "node:module";

export const PLATFORM_PACKAGE = `memsleep-${process.platform}-${process.arch}`;

/**
 * A plugin that `memsleep connect` has written has none.
 * @returns {string | undefined}
 */
export function packagedBinary() {
  try {
    return createRequire(import.meta.url).resolve(`${PLATFORM_PACKAGE}/memsleep`);
  } catch {
    return undefined;
  }
}
