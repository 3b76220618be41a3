#!/usr/bin/env node
// Compiling the command is a quarter of a short run. Node's cache covers only what is loaded after it is enabled.
import { createRequire, enableCompileCache } from "node:module";

enableCompileCache();
createRequire(import.meta.url)("./command.js");
