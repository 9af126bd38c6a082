// @ts-check
// Starts the one-file page. It follows wasm-bindgen's module, which defines `__wbg_init`.

/** @type {string} */
const base64 = document.getElementById("module")?.textContent ?? "";
/** @type {Uint8Array<ArrayBuffer>} */
const gzipped = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
/** @type {ReadableStream<Uint8Array>} */
const unpacked = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));

await __wbg_init({ module_or_path: await new Response(unpacked).arrayBuffer() });
