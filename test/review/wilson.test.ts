import { expect, it } from "vitest";
import { wilson } from "../../lib/review/audits/wilson.ts";

it.each([
  [81, 263, 0.2553, 0.3662],
  [15, 148, 0.0624, 0.1605],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])("gives the score interval for %i of %i", (right, of, low, high) => {
  expect(wilson(right, of)).toEqual({ right, of, low: expect.closeTo(low, 4), high: expect.closeTo(high, 4) });
});

it("claims nothing without labels", () => {
  expect(wilson(0, 0)).toMatchObject({ low: 0, high: 1 });
});
