export { reportJson, type Report } from "./json.js";
export { reportMarkdown } from "./markdown.js";
