import type { VNode } from "preact";
import { useEffect } from "preact/hooks";
import { Audit } from "./audit/audit.tsx";
import { Messages } from "./messages.tsx";
import { Start } from "./review/start.tsx";
import { file } from "./review/state.ts";
import { Workspace } from "./review/workspace.tsx";
import { call, useAnswer } from "./server.ts";
import { Decisions } from "./site/decisions.tsx";
import { Retrain } from "./site/retrain.tsx";
import { Worklist } from "./site/worklist.tsx";
import { SCREENS, screen } from "./state.ts";

export function App(): VNode {
  const stack = useAnswer(() => call("stack", {}));
  const shown = screen.value;
  useEffect(() => {
    document.title = `${SCREENS[shown]} · Longhand`;
  }, [shown]);
  return (
    <>
      <header class="masthead">
        <h1>
          <img src="/icon.svg" alt="" width="26" height="26" />
          Longhand
        </h1>
        <nav aria-label="Screens">
          {Object.entries(SCREENS).map(([name, title]) => (
            <a href={`#${name}`} aria-current={name === shown ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <p class="model">
          Model <code id="model">{stack?.model}</code>
        </p>
      </header>
      <main>
        {shown === "review" &&
          (file.value ? <Workspace key={file.value.id} file={file.value} /> : <Start samples={stack?.samples ?? []} />)}
        {shown === "worklist" && <Worklist />}
        {shown === "decisions" && <Decisions />}
        {shown === "audit" && <Audit source={stack?.source} />}
        {shown === "retrain" && <Retrain />}
      </main>
      <Messages />
    </>
  );
}
