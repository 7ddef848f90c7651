import type { VNode } from "preact";
import { connection } from "./data.ts";
import { useStore } from "./store.ts";

const LINK = "\\s*http://(127\\.0\\.0\\.1|localhost):\\d+/\\?token=\\w+\\S*\\s*";

/** The new link is opened at the place where the reader was. */
function reconnect(event: SubmitEvent): void {
  event.preventDefault();
  const link = new URL(String(new FormData(event.target as HTMLFormElement).get("link")).trim());
  link.hash = location.hash;
  location.replace(link);
}

export function ConnectionNotice(): VNode | null {
  const state = useStore(connection);
  if (state === "up") return null;
  return (
    <div class="connection callout bad" role="alert">
      {state === "lost" ? (
        <p>
          <b>The dashboard does not answer, so this page may be out of date.</b> It keeps trying. If the program has
          ended, run <code>rolepack dashboard</code> again. What you have typed is kept.
        </p>
      ) : (
        <p>
          <b>This link is no longer valid.</b> Each start of <code>rolepack dashboard</code> prints a new one. What you
          have typed is kept.
        </p>
      )}
      <form class="buttons" aria-label="Reconnect" onSubmit={reconnect}>
        <input
          name="link"
          aria-label="The new link"
          placeholder="Paste the new link"
          title="The whole link that rolepack dashboard printed"
          pattern={LINK}
          required
          autocomplete="off"
        />
        <button type="submit">Reconnect</button>
      </form>
    </div>
  );
}
