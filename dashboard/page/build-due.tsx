import type { VNode } from "preact";

import type { BuildDue } from "../views/built.ts";
import { Callout } from "./components.tsx";
import { isLive } from "./data.ts";
import { OfferButton } from "./offers.tsx";

export function BuildNotice({ errors, offers }: BuildDue): VNode {
  return (
    <Callout tone="warn">
      <p>
        <b>A build is due.</b> The pack, the config or rolepack itself has changed since the last one. The rules and
        rights below are the built ones, which stay until you run <code>rolepack build</code>. Descriptions are the
        pack's.
      </p>
      {errors.length > 0 && <pre>{errors.join("\n")}</pre>}
      {isLive && offers.map((offer) => <OfferButton key={offer.key} offer={offer} />)}
    </Callout>
  );
}
