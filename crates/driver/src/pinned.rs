//! Files that users get from elsewhere, known by their hash.

use sha2::{Digest, Sha256};

use crate::{Origin, Problem};

/// One such file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PinnedFile {
    /// Its name.
    pub name: &'static str,
    /// Where its makers have it.
    pub url: &'static str,
    /// Its size.
    pub bytes: u64,
    /// Its SHA-256, in hex.
    pub sha256: &'static str,
    /// The origin, code and cure of the problem when some content is not this file.
    pub(crate) mismatch: (Origin, &'static str, &'static str),
}

impl PinnedFile {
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
        let (origin, code, cure) = self.mismatch;
        let message = format!("{} is damaged or another version: its SHA-256 is {hex}.", self.name);
        Err(Problem::new(origin, code, message, cure))
    }
}
