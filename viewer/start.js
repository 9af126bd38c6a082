// @ts-check
// Starts the one-file page. It follows wasm-bindgen's module, which defines `__wbg_init`.

/** @type {string} The viewer's WebAssembly, gzipped and in Base64. */
const encoded = document.getElementById("module")?.textContent ?? "";
/** @type {Uint8Array<ArrayBuffer>} */
const gzipped = Uint8Array.from(atob(encoded), (character) => character.charCodeAt(0));
/** @type {ReadableStream<Uint8Array>} */
const inflated = new Blob([gzipped]).stream().pipeThrough(new DecompressionStream("gzip"));
__wbg_init({ module_or_path: new Response(inflated, { headers: { "Content-Type": "application/wasm" } }) });
