export { ACTIONS, parseEvidenceValue, type EvidenceTarget } from "./actions.js";
export { caseMessage, homeView } from "./case-lists.js";
export { evidenceIdsFor, evidenceModal } from "./evidence.js";
export type { Message } from "./fit.js";
export { factListMessage, precedentListMessage, standingListMessage } from "./lists.js";
export { INVESTIGATE_FORM, investigateForm, messageModal, readInvestigateForm } from "./modals.js";
export { renderPost, type MessagePost, type RenderedPost } from "./post.js";
export { helpMessage, linkMessage, textMessage } from "./simple.js";
export { statusMessage } from "./status.js";
