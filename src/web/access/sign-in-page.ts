// The pages for signing in. They stand alone, since every file that they could load needs a sign-in too.
import { createHash } from "node:crypto";
import { escapeUTF8 } from "entities";
import { contentPolicy } from "../headers.js";

const STYLE = `
:root { color-scheme: light dark; --page: #f5f5f2; --card: #fff; --ink: #1d1f23; --soft: #5b606a;
  --line: #858a94; --accent: #2450c4; --on-accent: #fff; --bad: #b3261e; }
@media (prefers-color-scheme: dark) {
  :root { --page: #131519; --card: #1d2026; --ink: #e9ebef; --soft: #a3a9b4;
    --line: #6c727e; --accent: #93b1ff; --on-accent: #10131a; --bad: #ff9d94; }
}
* { box-sizing: border-box; }
body { margin: 0; min-height: 100vh; display: grid; place-items: center; padding: 1rem;
  background: var(--page); color: var(--ink); font: 1rem/1.5 system-ui, sans-serif; }
main { width: 100%; max-width: 25rem; padding: 2rem; border-radius: 0.75rem; background: var(--card);
  box-shadow: 0 1px 4px #0002; }
h1 { margin: 0 0 1.25rem; font-size: 1.35rem; }
label { font-weight: 600; }
input, button { width: 100%; margin-top: 0.4rem; padding: 0.6rem 0.75rem; border-radius: 0.4rem; font: inherit; }
input { border: 1px solid var(--line); background: none; color: inherit; }
button { margin-top: 1rem; border: 0; background: var(--accent); color: var(--on-accent); font-weight: 600;
  cursor: pointer; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }
p { margin: 1.25rem 0; color: var(--soft); font-size: 0.875rem; }
[role="alert"] { color: var(--bad); }
p:last-child { margin-bottom: 0; }
`;

const SCRIPT = `onsubmit = ({ target }) => { target.elements.link.value = location.hash.slice(1); };`;

const allowed = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

export const SIGN_IN_POLICY = contentPolicy({ "script-src": allowed(SCRIPT), "style-src": allowed(STYLE) });

/** Opening a link uses nothing up, since previews and scanners open links too. */
export const LINK_PAGE = page(`
  <form method="post" action="/sign-in">
    <input type="hidden" name="link">
    <p>Go on only if you asked for this link yourself, with <code>/investigate dashboard</code>.</p>
    <button autofocus>Sign in</button>
  </form>
  <script>${SCRIPT}</script>`);

export function signInPage(next: string, problem?: string): string {
  return page(`
  ${problem === undefined ? "" : `<p role="alert">${escapeUTF8(problem)}</p>`}
  <p>To sign in as yourself, type <code>/investigate dashboard</code> in Slack. Or use the API token, which
    reads every case and approves none.</p>
  <form method="post" action="/sign-in">
    <input type="hidden" name="next" value="${escapeUTF8(next)}">
    <label for="token">Token</label>
    <input id="token" name="token" type="password" autocomplete="current-password" required autofocus>
    <button>Sign in</button>
  </form>
  <p>The token is <code>CASETHREAD_API_TOKEN</code> or, if that is not set, in the file
    <code>api-token</code> in the data folder.</p>`);
}

function page(content: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Sign in · Casethread</title>
<style>${STYLE}</style>
<main>
  <h1>Sign in to Casethread</h1>${content}
</main>
</html>
`;
}
