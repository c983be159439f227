//! The OCR model files: PP-OCRv6 small, as its makers publish it under Apache-2.0.

use crate::{Origin, PinnedFile};

const MISMATCH: (Origin, &str, &str) =
    (Origin::Provider, "ocr_model_damaged", "Get the OCR models again.");

/// The detector and the recogniser.
pub const FILES: [PinnedFile; 2] = [
    PinnedFile {
        name: "PP-OCRv6_det_small.onnx",
        bytes: 9_929_594,
        sha256: "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
        url: "https://www.modelscope.cn/models/RapidAI/RapidOCR/resolve/v3.10.0/onnx/PP-OCRv6/det/PP-OCRv6_det_small.onnx",
        mismatch: MISMATCH,
    },
    PinnedFile {
        name: "PP-OCRv6_rec_small.onnx",
        bytes: 21_234_383,
        sha256: "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
        url: "https://www.modelscope.cn/models/RapidAI/RapidOCR/resolve/v3.10.0/onnx/PP-OCRv6/rec/PP-OCRv6_rec_small.onnx",
        mismatch: MISMATCH,
    },
];
