//! The nested, length-prefixed blocks that a resource table is made of.

use std::iter;

/// The kind, the header's size and the whole size.
const MIN_HEADER: usize = 8;

#[derive(Clone, Copy)]
pub struct Chunk<'a> {
    pub kind: u16,
    pub header: &'a [u8],
    /// The header and the body.
    pub whole: &'a [u8],
}

impl<'a> Chunk<'a> {
    /// The chunk that `bytes` start with.
    pub fn at(bytes: &'a [u8]) -> Option<Self> {
        let whole = bytes.get(..u32_at(bytes, 4)? as usize)?;
        let header = whole.get(..u16_at(bytes, 2)?.into())?;
        (header.len() >= MIN_HEADER).then_some(Self { kind: u16_at(bytes, 0)?, header, whole })
    }

    pub fn body(self) -> &'a [u8] {
        &self.whole[self.header.len()..]
    }

    /// The chunks of `kind` in its body.
    pub fn children(self, kind: u16) -> impl Iterator<Item = Self> {
        let mut rest = self.body();
        let all = iter::from_fn(move || {
            let child = Self::at(rest)?;
            rest = &rest[child.whole.len()..];
            Some(child)
        });
        all.filter(move |child| child.kind == kind)
    }
}

pub fn u8_at(bytes: &[u8], at: usize) -> Option<u8> {
    bytes.get(at).copied()
}

pub fn u16_at(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

pub fn u32_at(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}
