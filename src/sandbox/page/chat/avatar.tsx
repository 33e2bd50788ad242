import type { ReactNode } from "react";
import { IDS } from "../../slack/directory.js";
import logo from "../../../web/page/shared/logo.svg";

function hueOf(name: string): number {
  return Array.from(name).reduce((hue, letter) => (hue * 31 + letter.charCodeAt(0)) % 360, 7);
}

export function Avatar({ id, name }: { id: string | undefined; name: string }): ReactNode {
  if (id === IDS.botUser) return <img className="avatar" src={logo} alt="" />;
  return (
    <span className="avatar" style={{ background: `hsl(${hueOf(name)} 50% 38%)` }} aria-hidden="true">
      {Array.from(name)[0]?.toUpperCase()}
    </span>
  );
}
