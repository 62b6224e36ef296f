// For a host that runs a manifest's `scripts` itself, and so needs no loader in its page.
import { boot } from "./boot";

export function start(): () => void {
  const { review, stop } = boot();
  review();
  return stop;
}
