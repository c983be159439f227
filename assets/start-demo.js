// Starts src/bin/demo_worker. `reportError` lets the page hear of a module that did not load.
importScripts("./demo-worker.js");
wasm_bindgen({ module_or_path: "./demo-worker_bg.wasm" }).catch(reportError);
