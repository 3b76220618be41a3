import { expect, it } from "vitest";
import { folderWith, jsonLines } from "../support/command.ts";
import { retrainingSite } from "../support/retraining.ts";
import { serve } from "../support/served.ts";
import { labels } from "../support/training-data.ts";

it("retrains on another thread, counts the changes in the site's notes, and keeps the verdict over a restart", async () => {
  const quiet = jsonLines(...labels("QZV", "quiet zone visit", ["Had a QZV this morning."], 5));
  const options = {
    data: folderWith({ "notes/training/corrections/c.jsonl": quiet }),
    notes: [folderWith({ "a.txt": "A QZV is planned, and then a second QZV." })],
    model: retrainingSite().basePath,
  };
  const { call, stop, log } = await serve(options);
  const started = Promise.withResolvers();
  process.once("worker", started.resolve);
  const running = call("retrain");
  await started.promise;
  expect(await call("verdict")).toEqual({ isRunning: true });
  await running;
  expect(log.join()).toContain("RetrainPromoted");
  await stop();

  expect((await (await serve(options)).call("verdict")).last).toMatchObject({
    verdict: "promoted",
    lessons: [{ shortForm: "QZV", learned: true }],
    changes: [{ shortForm: "QZV", from: "(unknown)", to: "quiet zone visit", count: 7 }],
  });
});
