// At the foot of the list, so that its coming and going moves no row.
import { CircleHelp } from "lucide-preact";
import { epoch, layout, outage } from "../core/board";

export function Health() {
  const causes = outage.value ? [outage.value] : layout.problems.value;
  const loading = epoch.value ? layout.loading.value : undefined;
  return (
    <div role="status">
      {causes.map((cause) => (
        <p key={cause} class="cp-health">
          <CircleHelp />
          <span>
            {cause}
            {outage.value && <small>Colours are off until it reconnects.</small>}
          </span>
        </p>
      ))}
      {loading !== null && !outage.value && (
        <p class="cp-loading">
          {epoch.value ? "Reading older sessions" : "Connecting"}
          <progress aria-label="Progress" value={loading} />
        </p>
      )}
    </div>
  );
}
