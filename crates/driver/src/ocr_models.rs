//! The OCR model files: PP-OCRv6 small, as its makers publish it under Apache-2.0.

use sha2::{Digest, Sha256};

use crate::{Origin, Problem};

/// One file, pinned by its hash.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ModelFile {
    /// Its name, in a folder of models and on the hub.
    pub name: &'static str,
    /// Its size.
    pub bytes: u64,
    /// Its SHA-256, in hex.
    pub sha256: &'static str,
    /// Where the makers' hub has it.
    pub url: &'static str,
}

/// The detector and the recogniser.
pub const FILES: [ModelFile; 2] = [
    ModelFile {
        name: "PP-OCRv6_det_small.onnx",
        bytes: 9_929_594,
        sha256: "090f04abcd9d9a7498bc4ebf677e4cb9bdce1fe4197ddb7e529f1ef44e1ff94f",
        url: "https://www.modelscope.cn/models/RapidAI/RapidOCR/resolve/v3.10.0/onnx/PP-OCRv6/det/PP-OCRv6_det_small.onnx",
    },
    ModelFile {
        name: "PP-OCRv6_rec_small.onnx",
        bytes: 21_234_383,
        sha256: "6f327246b50388f3c176ae304bd95767ea6dc0c9ae92153ef8cbe210b3c14884",
        url: "https://www.modelscope.cn/models/RapidAI/RapidOCR/resolve/v3.10.0/onnx/PP-OCRv6/rec/PP-OCRv6_rec_small.onnx",
    },
];

impl ModelFile {
    /// Whether `content` is this file.
    pub fn check(&self, content: &[u8]) -> Result<(), Problem> {
        self.check_digest(&Sha256::digest(content))
    }

    /// The same from its SHA-256, for a browser, which hashes off the main thread.
    pub fn check_digest(&self, digest: &[u8]) -> Result<(), Problem> {
        let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        if hex == self.sha256 {
            return Ok(());
        }
        Err(Problem::new(
            Origin::Provider,
            "ocr_model_damaged",
            format!("{} is damaged or another version: its SHA-256 is {hex}.", self.name),
            "Get the OCR models again.",
        ))
    }
}
