// Which Python runs the server: the one that `cockpit install` recorded, or a private one for a pasted URL.
import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const CANDIDATES = ["python3", "python3.15", "python3.14", "python3.13", "python3.12", "python3.11", "python"];
const PROGRESS = /^(Obtaining|Collecting|Installing collected packages)/;

// Outside the plugin's folder, which the host renames after its build.
const state = join(homedir(), ".cloudcli-cockpit");
const venv = join(state, "venv");
const venvPython = join(venv, "bin", "python");
const stampFile = join(venv, "cockpit-stamp");

/** @param {string} folder */
function stamp(folder) {
  const project = readFileSync(join(folder, "pyproject.toml"));
  return createHash("sha256").update(folder).update(project).digest("hex");
}

/** @param {string} folder */
export function readyPython(folder) {
  const record = join(folder, "interpreter");
  if (existsSync(record)) {
    const python = readFileSync(record, "utf8");
    if (existsSync(python)) return python;
    throw new Error(`${python} is gone. Install cloudcli-cockpit again, then run \`cockpit install\`.`);
  }
  const isCurrent =
    existsSync(venvPython) && existsSync(stampFile) && readFileSync(stampFile, "utf8") === stamp(folder);
  return isCurrent ? venvPython : undefined;
}

/**
 * @param {string} folder
 * @param {(step: string) => void} progress
 * @param {AbortSignal} signal
 */
export async function setUpPython(folder, progress, signal) {
  const isNewEnough = ["-c", "import sys; sys.exit(sys.version_info < (3, 11))"];
  const python = CANDIDATES.find((name) => spawnSync(name, isNewEnough).status === 0);
  if (!python) throw new Error("Cockpit needs Python 3.11 or later on CloudCLI's PATH, and found none.");
  mkdirSync(state, { recursive: true, mode: 0o700 });
  if (!existsSync(venvPython) || !existsSync(stampFile)) {
    progress("Creating a private Python environment");
    await run(python, ["-m", "venv", "--clear", venv], progress, signal);
  }
  progress("Installing Python packages");
  const install = ["-m", "pip", "install", "--disable-pip-version-check", "--no-input", "--editable", folder];
  await run(venvPython, install, progress, signal);
  writeFileSync(stampFile, stamp(folder));
  return venvPython;
}

/**
 * @param {string} command
 * @param {string[]} args
 * @param {(step: string) => void} progress
 * @param {AbortSignal} signal
 */
async function run(command, args, progress, signal) {
  const child = spawn(command, args, { signal, stdio: ["ignore", "pipe", "pipe"] });
  /** @type {string[]} */
  const output = [];
  for (const stream of [child.stdout, child.stderr]) {
    createInterface(stream).on("line", (line) => {
      if (line.trim()) output.push(line);
      if (PROGRESS.test(line)) progress(line.split(/ \(|: /)[0] ?? line);
    });
  }
  const [code] = await once(child, "close");
  if (code !== 0) throw new Error(`\`${args.slice(1, 3).join(" ")}\` failed:\n${output.slice(-8).join("\n")}`);
}
