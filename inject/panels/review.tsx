import { ago } from "../core/clock";
import { request } from "../core/connection";
import { recap } from "../core/shown";
import { reviewedUrl } from "../dock/view";
import { Section } from "../sidecar/sections";
import { Clamp } from "../ui/clamp";
import { Fold } from "../ui/fold";
import { toastFailure } from "../ui/toast";
import { Link, Panel, type Sourced, usePanel } from "./frame";
import { AddressButton, MergeButton, type PullRow } from "./pull-buttons";

interface Local {
  folder: string;
  branch: string;
  gate_is_on: boolean;
  rounds: { number: number; at: number; commit: string; by: string; summary: string }[];
  warnings: { place: string; text: string; severity: string; answer: string; how: string }[];
}

interface Remote {
  pull: PullRow;
  reviews: { who: string; verdict: string; text: string }[];
  checks: { name: string; state: string; url: string }[];
  threads: { place: string; comments: { who: string; text: string }[]; suggestions: string[] }[];
  screenshots: string[];
}

export function Review() {
  const url = reviewedUrl.value;
  const session = recap.value?.id ?? null;
  return <OfOne key={url ?? session} url={url} session={session} />;
}

function OfOne({ url, session }: { url: string | null; session: string | null }) {
  type Answer = Sourced & { local: Local | null; remote: Remote | null };
  const { answer, cause, isSure } = usePanel<Answer>({ do: "review", url, session });
  const { local, remote } = answer ?? {};
  return (
    <Panel name="Review" answer={answer} cause={cause}>
      {remote && <Heading pull={remote.pull} />}
      <div class="cp-loops-of-review">
        {local && <LocalLoop local={local} />}
        {remote && <RemoteLoop remote={remote} />}
      </div>
      {remote && <Talk remote={remote} />}
      {local && <Warnings local={local} />}
      {!local && !remote && <p class="cp-empty">Open a session in a repository, or tap a pull request in My PRs.</p>}
      {local && !remote && isSure && <p class="cp-empty">{local.branch || "This commit"} has no pull request.</p>}
    </Panel>
  );
}

function Heading({ pull }: { pull: PullRow }) {
  return (
    <ul class="cp-entries">
      <li data-tone={pull.group === "needs_you" ? "loose_ends" : "ready"}>
        <div class="cp-entry">
          <Link url={pull.url}>
            #{pull.number} {pull.title}
          </Link>
          <small>{pull.why}</small>
        </div>
        {pull.group === "needs_you" ? <AddressButton pull={pull} /> : pull.can_merge && <MergeButton pull={pull} />}
      </li>
    </ul>
  );
}

function LocalLoop({ local: { folder, gate_is_on, rounds } }: { local: Local }) {
  const flip = () => request({ do: "gate", folder, on: !gate_is_on }).catch(toastFailure);
  return (
    <Section name="Local" note={gate_is_on ? "gate on" : "gate off"}>
      {rounds
        .slice(-3)
        .reverse()
        .map(({ number, at, commit, by, summary }) => (
          <p key={number} title={`${commit}, by ${by}`}>
            Round {number} <small>{ago(at)}</small>
            <small class="cp-block">{summary}</small>
          </p>
        ))}
      <button type="button" class="cp-link" onClick={flip}>
        {gate_is_on ? "Turn the gate off" : "Review before each push"}
      </button>
    </Section>
  );
}

function RemoteLoop({ remote: { reviews, checks } }: { remote: Remote }) {
  const passed = checks.filter((check) => check.state === "passed").length;
  return (
    <Section name="Remote" note={checks.length ? `${passed}/${checks.length} checks` : "no checks"}>
      {reviews.map(({ who, verdict }) => (
        <p key={who}>
          {who} <small data-bad={verdict === "changes requested" || undefined}>{verdict}</small>
        </p>
      ))}
      {checks.slice(0, checks.length - passed).map(({ name, state, url }) => (
        <p key={name}>
          <Link url={url}>{name}</Link> <small data-bad={state === "failed" || undefined}>{state}</small>
        </p>
      ))}
    </Section>
  );
}

function Warnings({ local: { warnings } }: { local: Local }) {
  if (!warnings.length) return null;
  return (
    <Fold name="Local warnings" count={warnings.length} open>
      {warnings.map(({ place, text, answer, how }) => (
        <p key={place + text} class="cp-said" dir="auto">
          <small class="cp-block">
            {place} · <small data-bad={answer === "open" || undefined}>{how}</small>
          </small>
          {text}
        </p>
      ))}
    </Fold>
  );
}

function Talk({ remote: { pull, reviews, threads, screenshots } }: { remote: Remote }) {
  const said = (who: string, text: string) => (
    <p key={who + text} dir="auto">
      <b>{who}</b> {text}
    </p>
  );
  const worded = reviews.filter((review) => review.text);
  return (
    <>
      {worded.length > 0 && (
        <div class="cp-said">
          <Clamp>{worded.map(({ who, text }) => said(who, text))}</Clamp>
        </div>
      )}
      {threads.length > 0 && (
        <Fold name="Open threads" count={threads.length} open={threads.length <= 5}>
          {threads.map(({ place, comments, suggestions }) => (
            <div key={place + comments[0]?.text} class="cp-said">
              <Clamp>
                <small>{place}</small>
                {comments.map(({ who, text }) => said(who, text))}
                {suggestions.map((code) => (
                  <pre key={code} class="cp-code">
                    <span data-sign="+">{code}</span>
                  </pre>
                ))}
              </Clamp>
            </div>
          ))}
        </Fold>
      )}
      {screenshots.length > 0 && (
        <Fold name="Screenshots" count={screenshots.length} open>
          <div class="cp-shots">
            {screenshots.map((url) => (
              <Link key={url} url={url}>
                {/* Any other site would learn from the request who is reading. */}
                {new URL(url).origin === new URL(pull.url).origin && /\/(user-)?attachments\//.test(url) ? (
                  <img src={url} alt="Screenshot" loading="lazy" referrerpolicy="no-referrer" />
                ) : (
                  new URL(url).host
                )}
              </Link>
            ))}
          </div>
        </Fold>
      )}
    </>
  );
}
