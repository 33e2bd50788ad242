import { readFile } from "node:fs/promises";
import { parse } from "yaml";
import { z } from "zod";
import { packagePath } from "../domain/paths.js";

const manifestSchema = z.object({
  oauth_config: z.object({ scopes: z.object({ bot: z.array(z.string()) }) }),
});

/** The scopes that our manifest asks for and the install lacks. */
export async function missingScopes(granted: readonly string[]): Promise<string[]> {
  const manifest = manifestSchema.parse(parse(await readFile(packagePath("manifest.yml"), "utf8")));
  return manifest.oauth_config.scopes.bot.filter((scope) => !granted.includes(scope));
}
