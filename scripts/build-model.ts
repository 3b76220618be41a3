import { writeFile } from "node:fs/promises";
import { Presets, SingleBar } from "cli-progress";
import { Command } from "commander";
import { InputError } from "../lib/io/input-error.ts";
import { buildStarterModel } from "../lib/learning/training/starter/build.ts";
import { readRecipe } from "../lib/learning/training/starter/recipe.ts";

const command = new Command("npm run build:model --")
  .description("Rebuilds the starter model from a recipe and folders of <source>.jsonl.gz files.")
  .argument("<corpus...>", "the corpus folders")
  .option("--recipe <file>", "the recipe, with its data files beside it", "models/recipe.json")
  .option("--tiers <letters>", "the licence tiers to learn from", "ABC")
  .option("--out <file>", "where to write the model", "models/starter.lhm")
  .parse();
const { recipe: recipePath, tiers, out } = command.opts<{ recipe: string; tiers: string; out: string }>();

const bar = new SingleBar(
  { format: "{bar} {percentage}% in {duration_formatted}", noTTYOutput: true, notTTYSchedule: 20_000 },
  Presets.shades_classic,
);
try {
  const recipe = await readRecipe(recipePath);
  recipe.sources = recipe.sources.filter(({ tier }) => tiers.toUpperCase().includes(tier));
  if (recipe.sources.length === 0) throw new InputError(`--tiers ${tiers}: the recipe has no source in these tiers`);
  bar.start(100, 0);
  const model = await buildStarterModel(recipe, command.args, (share) => bar.update(100 * share));
  bar.stop();
  await writeFile(out, model);
  const peak = Math.round(process.resourceUsage().maxRSS / 1024);
  console.error(
    `${out}: ${(model.length / 1e6).toFixed(1)} MB, built in ${Math.round(process.uptime())} s and ${peak} MB`,
  );
} catch (error) {
  bar.stop();
  if (!(error instanceof InputError)) throw error;
  command.error(error.message);
}
