import { defineConfig } from "vite";
import { languages } from "./tools/languages.mjs";

const outDir = "../static";

/** The scripts for host pages, each built by itself in the mode of its name. */
const scripts: Record<string, string> = { embed: "src/host/embed.ts", agent: "src/guide/script/agent.ts" };

export default defineConfig(({ mode }) =>
  mode in scripts
    ? {
        build: {
          outDir,
          emptyOutDir: false,
          rolldownOptions: { optimization: { inlineConst: false } },
          lib: { entry: scripts[mode], name: "Fidara", formats: ["iife"], fileName: () => `${mode}.js` },
        },
      }
    : {
        base: "./",
        plugins: [languages()],
        build: { outDir, emptyOutDir: true, chunkSizeWarningLimit: 700 },
      },
);
