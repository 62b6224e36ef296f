// A loop's view is the host's own chat: tinted, with a bar above it, a line after each run, and a footer.
import { computed, signal as state } from "@preact/signals";
import { ChevronDown, Pause, Play, Repeat, StepForward } from "lucide-preact";
import { clockTime, span } from "../core/clock";
import { recap } from "../core/shown";
import { labelEnds, momentInView } from "../host/messages";
import { keepBeside, onRedraw } from "../host/mount";
import { IconButton } from "../ui/button";
import { mountPart } from "../ui/part";
import { openSheet } from "../ui/sheet";
import { toastFailure } from "../ui/toast";
import { driveLoop } from "./actions";
import { Runs } from "./facts";

const loop = computed(() => (recap.value?.loop?.has_the_session ? recap.value.loop : null));
const inView = state(Number.POSITIVE_INFINITY);

export function mountLoopThread(signal: AbortSignal): void {
  let frame = 0;
  let isLabelled = false;
  const look = () => {
    const runs = recap.peek()?.loop?.runs.filter((run) => run.outcome !== "running") ?? [];
    if (loop.peek()) inView.value = momentInView();
    if (runs.length || isLabelled) labelEnds(runs.map((run) => ({ from: run.at, to: run.ended, label: run.summary })));
    isLabelled = runs.length > 0;
    frame = 0;
  };
  const lookSoon = () => {
    if (isLabelled || recap.peek()?.loop) frame ||= requestAnimationFrame(look);
  };
  keepBeside(mountPart("loop-bar", <Bar />, signal), "beforebegin", "messages", signal);
  keepBeside(mountPart("loop-footer", <Footer />, signal), "afterbegin", "composerForm", signal);
  onRedraw(lookSoon, signal);
  addEventListener("scroll", lookSoon, { capture: true, passive: true, signal });
  const stop = recap.subscribe(lookSoon);
  signal.addEventListener("abort", () => {
    stop();
    cancelAnimationFrame(frame);
    labelEnds([]);
  });
}

function Bar() {
  if (!loop.value) return null;
  const { name, runs } = loop.value;
  const run = runs.findLast((each) => each.at <= inView.value);
  return (
    <button
      type="button"
      class="cp-strip cp-loop-bar"
      disabled={!runs.length}
      onClick={(event) => openSheet("Runs", <Runs runs={runs} />, event.currentTarget)}
    >
      <Repeat />
      <b>{run ? `Run ${run.number}` : name}</b>
      <span>{run ? clockTime(run.at) : runs.length ? "before these runs" : "no runs yet"}</span>
      {runs.length > 0 && <ChevronDown />}
    </button>
  );
}

function Footer() {
  if (!loop.value) return null;
  const { id, state, next_at, today, is_on } = loop.value;
  const drive = (action: string) => () => driveLoop(id, action).catch(toastFailure);
  return (
    <div class="cp-strip cp-loop-footer">
      <b>{state}</b>
      <span>
        {next_at && `next in ${span(null, next_at).replace(/m \d+s$/, "m")} · `}
        {today} today
      </span>
      <IconButton icon={StepForward} label="Run now" onClick={drive("run")} />
      <IconButton
        icon={is_on ? Pause : Play}
        label={is_on ? "Pause" : "Resume"}
        onClick={drive(is_on ? "pause" : "resume")}
      />
    </div>
  );
}
