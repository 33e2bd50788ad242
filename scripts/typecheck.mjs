import { pages, run } from "./tools.mjs";

for (const project of [".", ...pages(), "bench"]) run(`tsc --noEmit -p "${project}"`);
