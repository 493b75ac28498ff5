import { defineConfig, type Plugin } from "vite";
import { VitePWA } from "vite-plugin-pwa";

const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self'",
  "font-src 'self'",
  "connect-src 'self'",
  "worker-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

/** Only in builds: the development server injects styles inline. */
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: POLICY }, injectTo: "head-prepend" },
  ],
};

export default defineConfig({
  base: "./",
  publicDir: "../static",
  worker: { format: "es" },
  build: { assetsInlineLimit: 0, target: ["chrome123", "firefox128", "safari17.5"] },
  plugins: [
    contentSecurityPolicy,
    VitePWA({
      manifest: false,
      injectRegister: false,
      workbox: {
        globPatterns: ["**/*"],
        maximumFileSizeToCacheInBytes: 16 << 20,
        navigateFallback: null,
        ignoreURLParametersMatching: [/./],
        inlineWorkboxRuntime: true,
        clientsClaim: true,
      },
    }),
  ],
});
