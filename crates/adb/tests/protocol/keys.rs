//! A key made from a seed, and adbd's checks redone with another library's arithmetic.

use std::{convert::Infallible, sync::LazyLock};

use base64::{Engine, prelude::BASE64_STANDARD};
use num_bigint::BigUint;
use rsa::{
    PrivateKey,
    pkcs8::EncodePrivateKey,
    rand_core::{TryCryptoRng, TryRng},
};
use tapwire_adb::{ErrorKind, Key};

struct Xorshift(u64);

impl TryCryptoRng for Xorshift {}

impl TryRng for Xorshift {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        self.try_next_u64().map(|word| word as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        Ok(self.0)
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        bytes.iter_mut().try_for_each(|byte| self.try_next_u64().map(|word| *byte = word as u8))
    }
}

fn der(bits: usize) -> Vec<u8> {
    let key = PrivateKey::new(&mut Xorshift(7), bits).unwrap();
    key.to_pkcs8_der().unwrap().as_bytes().to_vec()
}

static DER: LazyLock<Vec<u8>> = LazyLock::new(|| der(2048));

pub fn key() -> Key {
    Key::from_pkcs8(&DER).unwrap()
}

/// Checks every field of a public key message, and gives the modulus.
pub fn modulus(payload: &[u8]) -> BigUint {
    let text = str::from_utf8(payload).unwrap().strip_suffix('\0').unwrap();
    let (encoded, owner) = text.split_once(' ').unwrap();
    assert!(owner.contains('@'));
    let blob = BASE64_STANDARD.decode(encoded).unwrap();
    assert_eq!(blob.len(), 524);
    let [words, n0inv, n, rr, e] =
        [0..4, 4..8, 8..264, 264..520, 520..524].map(|at| BigUint::from_bytes_le(&blob[at]));
    let one = BigUint::from(1u8);
    assert_eq!((words, e, n.bits()), (64u32.into(), 65537u32.into(), 2048));
    assert_eq!((&n * n0inv + &one) % (&one << 32), BigUint::ZERO);
    assert_eq!(rr, (one << 4096) % &n);
    n
}

pub fn assert_signs(signature: &[u8], token: &[u8; 20], modulus: &BigUint) {
    assert_eq!(signature.len(), 256);
    let sha1 = b"\x30\x21\x30\x09\x06\x05\x2b\x0e\x03\x02\x1a\x05\x00\x04\x14";
    let padded = [&[0, 1][..], &[0xff; 218], &[0], sha1, token].concat();
    let opened = BigUint::from_bytes_be(signature).modpow(&65537u32.into(), modulus);
    assert_eq!(opened, BigUint::from_bytes_be(&padded));
}

#[test]
fn a_damaged_key_or_one_of_another_size_is_refused() {
    for bytes in [&[][..], &DER[..600], &der(2056)] {
        assert_eq!(Key::from_pkcs8(bytes).err().unwrap().kind, ErrorKind::BadKey);
    }
}
