// Bundles the page's code into the Python package, from where the server and the host serve it.
import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const OUT = "plugin_server/host/built";

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 */
function bundle(entry, options = {}) {
  const target = ["es2022", "safari16", "chrome111", "firefox121"];
  const shared = { bundle: true, minify: true, write: false, legalComments: /** @type {const} */ ("eof"), target };
  return buildSync({ entryPoints: [entry], format: "esm", ...shared, ...options }).outputFiles?.[0]?.text ?? "";
}

/** @param {string} path */
const styles = (path) => ({ STYLES: JSON.stringify(bundle(path)) });

const app = bundle("inject/app.tsx", { define: styles("styles/index.css") });
const build = createHash("sha256").update(app).digest("hex").slice(0, 12);
const BUILD = JSON.stringify(build);

mkdirSync(OUT, { recursive: true });
copyFileSync("manifest.json", `${OUT}/manifest.json`);
writeFileSync(`${OUT}/app.js`, app);
writeFileSync(`${OUT}/build-id`, build);
writeFileSync(`${OUT}/loader.js`, bundle("inject/loader/index.ts", { format: "iife", define: { BUILD } }));
writeFileSync(`${OUT}/sw.js`, bundle("inject/alerts/worker/index.ts", { format: "iife" }));
writeFileSync(`${OUT}/start.js`, bundle("inject/loader/start.ts", { define: { BUILD } }));
// Last, because the launcher restarts the server when this file changes.
writeFileSync(`${OUT}/tab.js`, bundle("inject/tab/index.tsx", { define: { BUILD, ...styles("styles/tab.css") } }));
