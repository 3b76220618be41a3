import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";

const read = (path) => readFileSync(path, "utf8");

/** As GitHub names a heading. */
const anchorsOf = (page) =>
  Array.from(read(page).matchAll(/^#+ (.*)/gm), ([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

function isBroken([from, target]) {
  const [file, anchor] = target.split("#");
  const path = file ? join(dirname(from), file) : from;
  return !existsSync(path) || (anchor !== undefined && !anchorsOf(path).includes(anchor));
}

it("has no link to a page or heading that does not exist", () => {
  const links = globSync(["*.md", "{docs,models}/*.md"]).flatMap((page) =>
    Array.from(read(page).matchAll(/\]\((?!https?:)([^)]+)\)/g), ([, target]) => [page, target]),
  );
  expect(links.length).toBeGreaterThan(0);
  expect(links.filter(isBroken)).toEqual([]);
});

it("names only files that exist, in the manual and in the comments of code and templates", () => {
  const files = globSync(["*.{md,yml}", "biome.json", "{docs,lib,functions,infra,scripts,bench}/**/*.{md,ts,yml}"]);
  const named = files.flatMap((file) =>
    Array.from(read(file).matchAll(/(?<![\w./-])(?:docs|lib|infra|bench)\/[\w./-]+\.(?:md|ts|yml|json)\b/g), String),
  );
  expect(named.length).toBeGreaterThan(0);
  expect(named.filter((path) => !existsSync(path))).toEqual([]);
});
