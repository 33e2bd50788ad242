export { type Sample, SAMPLES } from "./alerts.js";
export { SAMPLE_SECRET } from "./company.js";
export { writeSampleData } from "./write.js";
