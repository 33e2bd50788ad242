// Loaded into the product's process, to answer any message with its memory after a full collection.
process.on("message", () => {
  globalThis.gc?.();
  process.send?.(process.memoryUsage());
});
process.channel?.unref();
