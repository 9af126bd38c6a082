// @ts-check
// Starts the one-file page. It follows wasm-bindgen's module, which defines `__wbg_init`.

/** @type {(id: string) => Uint8Array<ArrayBuffer>} */
const embedded = (id) => Uint8Array.from(atob(document.getElementById(id)?.textContent ?? ""), (c) => c.charCodeAt(0));

const gunzipped = new Blob([embedded("unpacker")]).stream().pipeThrough(new DecompressionStream("gzip"));
const { instance } = await WebAssembly.instantiate(await new Response(gunzipped).arrayBuffer());
/** @typedef {(...numbers: number[]) => number} Export */
const { memory, reserve, unpack } = /** @type {{memory: WebAssembly.Memory, reserve: Export, unpack: Export}} */ (instance.exports);

const packed = embedded("module");
// An LZMA header states the unpacked length after five bytes.
const length = new DataView(packed.buffer).getUint32(5, true);
const place = reserve(packed.length);
new Uint8Array(memory.buffer).set(packed, place);
const unpacked = unpack(place, packed.length, length);
await __wbg_init({ module_or_path: new Uint8Array(memory.buffer, unpacked, length) });
