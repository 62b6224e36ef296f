// CloudCLI starts plugins with node. This keeps the Python server running on one port, and dies with the host.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, renameSync, watchFile, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { readyPython, setUpPython } from "./python.mjs";

const ANNOUNCE_BY_MS = 9000; // the host gives up at 10 s
const LONGEST_PAUSE_MS = 60_000;
const HEALTHY_RUN_MS = 10_000;
const GRACE_MS = 3000;

const folder = fileURLToPath(new URL("../../..", import.meta.url));
const hostPid = process.ppid;
const stopping = new AbortController();
/** @type {import("node:child_process").ChildProcess | undefined} */
let server;
let announced = false;
let marker = "";
let wasKilled = false; // which says nothing against the next start

/**
 * The tab reads this file through the host, which checks the token, and `cockpit doctor` from the disk.
 * @param {"setup" | "starting" | "running" | "blocked" | "failed"} phase
 * @param {string} detail
 */
function report(phase, detail = "") {
  if (phase === "failed" || phase === "blocked") console.error(detail);
  const path = join(folder, "launcher-status.json");
  try {
    writeFileSync(`${path}.new`, JSON.stringify({ phase, detail }));
    renameSync(`${path}.new`, path);
  } catch (error) {
    console.error(String(error));
  }
}

/** @param {number} port */
function announce(port) {
  if (!announced) console.log(JSON.stringify({ ready: true, port }));
  announced = true;
}

/**
 * Hold a port, so that no other program gets it and with it the pages' tokens.
 * @param {number} port
 */
async function hold(port) {
  const holder = createServer((socket) => socket.destroy()).listen(port, "127.0.0.1");
  await once(holder, "listening");
  return holder;
}

/** Read once: a second CloudCLI under this HOME would overwrite it. */
function hostMarker() {
  const text = marker || readFileSync(join(homedir(), ".cloudcli", "local-server.json"), "utf8");
  if (JSON.parse(text).pid !== hostPid)
    throw new Error("Another CloudCLI uses this HOME. Stop it and restart this one.");
  marker = text;
  return marker;
}

/**
 * Run the server until it ends.
 * @param {string} python
 * @param {number} port
 */
async function serve(python, port) {
  // Its stdin stays open, so that it sees the end of this process however that comes.
  const child = spawn(python, ["-P", "-m", "plugin_server.web", String(port), folder, hostMarker()]);
  server = child;
  let lastWords = "";
  child.stderr.on("data", (chunk) => {
    process.stderr.write(chunk);
    lastWords = (lastWords + chunk).slice(-2000);
  });
  createInterface(child.stdout).on("line", (line) => {
    if (!line.startsWith("{")) return;
    const { problem } = JSON.parse(line);
    report(problem ? "blocked" : "running", problem);
    announce(port);
  });
  const [code, signal] = await once(child, "close").finally(() => {
    server = undefined;
  });
  wasKilled = signal === "SIGKILL";
  if (code !== 0)
    throw new Error(`The server stopped (${signal ?? `exit ${code}`}). ${lastWords.trim().split("\n").at(-1)}`);
}

async function stop() {
  if (stopping.signal.aborted) return;
  stopping.abort();
  if (server?.kill()) await Promise.race([once(server, "exit"), sleep(GRACE_MS)]);
  server?.kill("SIGKILL");
  process.exit(0);
}

process.on("SIGTERM", stop).on("SIGINT", stop);
process.stderr.on("error", stop);
setInterval(() => {
  if (process.ppid !== hostPid || !existsSync(join(folder, "manifest.json"))) stop();
}, 1000);

// During the host's Update an open page can start this launcher again, on the old code. The tab is built last.
watchFile(join(folder, "plugin_server/host/built/tab.js"), { interval: 1000 }, (now) => now.size && server?.kill());

let holder = await hold(0);
const { port } = /** @type {import("node:net").AddressInfo} */ (holder.address());
setTimeout(announce, ANNOUNCE_BY_MS, port);
report("starting");
for (let pause = 100; ; pause = Math.min(pause * 3, LONGEST_PAUSE_MS)) {
  let began = Date.now();
  try {
    let python = readyPython(folder);
    if (!python) {
      report("setup", "Looking for Python");
      announce(port);
      began = Number.POSITIVE_INFINITY;
      pause = LONGEST_PAUSE_MS; // a set-up that failed will not do better at once
      python = await setUpPython(folder, (step) => report("setup", step), stopping.signal);
      began = Date.now();
      pause = 100;
    }
    wasKilled = false;
    await once(holder.close(), "close");
    await serve(python, port);
    if (!stopping.signal.aborted) report("starting");
  } catch (error) {
    if (stopping.signal.aborted) break;
    report("failed", error instanceof Error ? error.message : String(error));
    announce(port);
  }
  if (stopping.signal.aborted) break;
  if (!holder.listening) holder = await hold(port);
  if (wasKilled || Date.now() - began > HEALTHY_RUN_MS) pause = 100;
  await sleep(pause);
}
