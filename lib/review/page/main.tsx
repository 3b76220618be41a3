import { render } from "preact";
import { App } from "./app.tsx";
import { listenForDrops } from "./review/start.tsx";
import { reopen } from "./review/state.ts";

render(<App />, document.body);
listenForDrops();
void reopen();
