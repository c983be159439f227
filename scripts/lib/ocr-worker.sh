# shellcheck shell=bash
# Builds the page's OCR worker into dist/ocr/. Trunk cannot: the worker needs flags of its own.

build_ocr_worker() {
  local folder=$CARGO_TARGET_DIR/ocr-worker module=$CARGO_TARGET_DIR/$WASM/ocr/ocr-worker.wasm hash
  # Relaxed SIMD brings fused multiply-add. Chrome has had it since version 114.
  step env RUSTFLAGS=-Ctarget-feature=+simd128,+relaxed-simd \
    cargo build --package tapwire-ocr --bin ocr-worker --profile ocr --target "$WASM"

  # The rest is slow on a module of this size, so it is done again only when something changed.
  hash=$(cat "$module" scripts/lib/ocr-worker.sh | cksum)
  if [[ $(cat "$folder/hash" 2>/dev/null) != "$hash" ]]; then
    rm -rf "$folder"
    step wasm-bindgen --target no-modules --no-typescript --remove-name-section \
      --out-dir "$folder" "$module"
    if have wasm-opt; then
      step wasm-opt -O1 --enable-simd --enable-relaxed-simd --enable-bulk-memory \
        --enable-nontrapping-float-to-int --enable-reference-types --enable-multivalue \
        "$folder/ocr-worker_bg.wasm" --output "$folder/ocr-worker_bg.wasm"
    fi
    echo "$hash" >"$folder/hash"
  fi
  mkdir -p dist/ocr
  cp "$folder"/ocr-worker{.js,_bg.wasm} assets/start-ocr.js dist/ocr
}
