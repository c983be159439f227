//! The vault as it is stored: XChaCha20-Poly1305, with the format's name authenticated too.

use base64::prelude::*;
use chacha20poly1305::{
    KeyInit, XChaCha20Poly1305,
    aead::{Aead, Payload},
};
use serde_json::json;

use super::{Secret, Vault};
use crate::{Origin, Problem};

const FORMAT: &str = "tapwire-vault-1:";
/// The text is padded to a multiple of this, so that its size does not tell a value's length.
const BLOCK: usize = 256;

/// A secret's id, label, apps, sites and value.
type Record = (String, String, Vec<String>, Vec<String>, String);

impl Vault {
    /// One line of text that only `key` opens. `nonce` must be fresh random bytes each time.
    pub fn seal(&self, key: &[u8; 32], nonce: [u8; 24]) -> String {
        let record = |one: &Secret| json!([one.id, one.label, one.apps, one.sites, one.value]);
        let records: serde_json::Value = self.secrets().iter().map(record).collect();
        let mut plain = records.to_string().into_bytes();
        plain.resize(plain.len().next_multiple_of(BLOCK), b' ');
        let payload = Payload { msg: &plain, aad: FORMAT.as_bytes() };
        // The cipher refuses only what is longer than 256 GB.
        let sealed = XChaCha20Poly1305::new(key.into()).encrypt(&nonce.into(), payload);
        let bytes = [&nonce[..], &sealed.unwrap_or_default()].concat();
        format!("{FORMAT}{}", BASE64_STANDARD.encode(bytes))
    }

    /// Reads what [`Vault::seal`] wrote.
    pub fn open(sealed: &str, key: &[u8; 32]) -> Result<Self, Problem> {
        let unreadable = |message: &str| {
            let cure = "Use the key and version that saved them, or enter the secrets again.";
            Problem::new(Origin::Setup, "vault_unreadable", message, cure)
        };
        let body = sealed.trim_start_matches('\u{feff}').trim().strip_prefix(FORMAT);
        let body = body.ok_or_else(|| unreadable("The saved secrets are in an unknown format."))?;
        let records = decrypt(body, key).ok_or_else(|| {
            unreadable("The saved secrets are damaged, or were sealed with another key.")
        })?;
        let secret = |(id, label, apps, sites, value)| Secret { id, label, apps, sites, value };
        Ok(Self::of(records.into_iter().map(secret).collect()))
    }
}

fn decrypt(body: &str, key: &[u8; 32]) -> Option<Vec<Record>> {
    let bytes = BASE64_STANDARD.decode(body).ok()?;
    let (nonce, msg) = bytes.split_first_chunk::<24>()?;
    let payload = Payload { msg, aad: FORMAT.as_bytes() };
    let plain = XChaCha20Poly1305::new(key.into()).decrypt(nonce.into(), payload).ok()?;
    serde_json::from_slice(&plain).ok()
}
