// Starts crates/ocr/src/bin/ocr_worker, and hands it requests in order once it has loaded. The
// request `models` brings the compiled module. `reportError` lets the asker hear of a failure.
importScripts("./ocr-worker.js");
let loaded;
onmessage = ({ data: [id, name, values] }) => {
  loaded ??= wasm_bindgen({ module_or_path: name === "models" ? values[2] : "./ocr-worker_bg.wasm" });
  loaded.then(() => wasm_bindgen.receive(id, name, values)).catch(reportError);
};
