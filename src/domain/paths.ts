import { fileURLToPath } from "node:url";

/** A path inside the installed package. It is the same whether the caller runs from `src` or `dist`. */
export function packagePath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}
