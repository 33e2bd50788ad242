import { defineConfig } from "vite";

export default defineConfig({
  base: "/sandbox/",
  build: {
    outDir: "../../../dist/sandbox/page",
    emptyOutDir: true,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
  },
});
