//! The computer's RSA key, in the forms that adbd wants.

use std::rc::Rc;

use base64::{Engine, prelude::BASE64_STANDARD};
use rsa::{BoxedUint, PrivateKey, pkcs8::DecodePrivateKey, traits::PublicKeyParts};
use sha1::Sha1;

use crate::{Error, ErrorKind, Result};

const BITS: u32 = 2048;
const EXPONENT: u32 = 65537;
/// What the phone lists this computer as.
const OWNER: &str = "tapwire@browser";

/// The RSA-2048 key by which a phone knows this computer.
#[derive(Clone)]
pub struct Key(Rc<PrivateKey>);

impl Key {
    /// Reads a private key in PKCS#8 DER, as WebCrypto exports it.
    pub fn from_pkcs8(der: &[u8]) -> Result<Self> {
        let key = PrivateKey::from_pkcs8_der(der).map_err(|error| {
            Error::new(ErrorKind::BadKey, format!("The ADB key cannot be read: {error}."))
        })?;
        if key.n().bit_width() != BITS || *key.e() != BoxedUint::from(EXPONENT) {
            let message = "The ADB key is not RSA-2048 with the exponent 65537.";
            return Err(Error::new(ErrorKind::BadKey, message));
        }
        Ok(Self(Rc::new(key)))
    }

    /// adbd takes the token for a SHA-1 digest. WebCrypto always hashes, so it cannot do this.
    pub(crate) fn sign(&self, token: &[u8]) -> Result<Vec<u8>> {
        self.0.pkcs1v15_sign_prehash::<Sha1>(token).map_err(|error| {
            Error::new(ErrorKind::Protocol, format!("The phone's token cannot be signed: {error}."))
        })
    }

    /// The public key in Android's format, which carries two Montgomery constants.
    pub(crate) fn public_payload(&self) -> Vec<u8> {
        let n = self.0.n();
        // The top bit of n is set, so -n is 2^2048 mod n.
        let r_squared = n.as_ref().wrapping_neg().square_mod(n);
        // Newton: an odd number is its own inverse to 3 bits, and each round doubles the bits.
        let modulus = n.to_le_bytes();
        let low = u32::from_le_bytes([modulus[0], modulus[1], modulus[2], modulus[3]]);
        let inverse =
            (0..4).fold(low, |x, _| x.wrapping_mul(2u32.wrapping_sub(low.wrapping_mul(x))));
        let size = self.0.size();
        let blob = [
            &(BITS / 32).to_le_bytes(),
            &inverse.wrapping_neg().to_le_bytes(),
            &modulus[..size],
            &r_squared.to_le_bytes()[..size],
            &EXPONENT.to_le_bytes(),
        ];
        format!("{} {OWNER}\0", BASE64_STANDARD.encode(blob.concat())).into_bytes()
    }
}
