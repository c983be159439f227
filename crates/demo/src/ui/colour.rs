//! The light and dark themes.

/// `0xRRGGBB` in the light theme and in the dark one, and how opaque it is.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Colour {
    light: u32,
    dark: u32,
    pub alpha: u8,
}

impl Colour {
    pub const fn themed(light: u32, dark: u32) -> Self {
        Self { light, dark, alpha: 255 }
    }

    pub const fn fixed(rgb: u32) -> Self {
        Self::themed(rgb, rgb)
    }

    pub const fn faded(self, alpha: u8) -> Self {
        Self { alpha, ..self }
    }

    pub fn rgba(self, dark: bool) -> [u8; 4] {
        ((if dark { self.dark } else { self.light }) << 8 | 0xff).to_be_bytes()
    }
}

pub(crate) const BACKGROUND: Colour = Colour::themed(0xf0f2f9, 0x111318);
pub(crate) const CARD: Colour = Colour::themed(0xffffff, 0x22252c);
pub(crate) const RAISED: Colour = Colour::themed(0xf7f8fd, 0x2b2e36);
pub(crate) const TRACK: Colour = Colour::themed(0xdfe2ec, 0x393c45);
pub(crate) const TEXT: Colour = Colour::themed(0x191c22, 0xe3e5ee);
pub(crate) const MUTED: Colour = Colour::themed(0x555a66, 0xb4b8c5);
pub(crate) const OUTLINE: Colour = Colour::themed(0x757a87, 0x8e93a0);
pub(crate) const PRIMARY: Colour = Colour::themed(0x2f5bd0, 0xb0c6ff);
pub(crate) const ON_PRIMARY: Colour = Colour::themed(0xffffff, 0x0c2b70);
pub(crate) const TONAL: Colour = Colour::themed(0xd9e2ff, 0x2c4482);
pub(crate) const ON_TONAL: Colour = Colour::themed(0x0c2b70, 0xdbe3ff);
pub(crate) const ERROR: Colour = Colour::themed(0xba1a1a, 0xffb4ab);
pub(crate) const WHITE: Colour = Colour::fixed(0xffffff);
pub(crate) const SCRIM: Colour = Colour::fixed(0).faded(120);

pub(crate) const BLUE: Colour = Colour::fixed(0x3b78e7);
pub(crate) const TEAL: Colour = Colour::fixed(0x12998f);
pub(crate) const GREEN: Colour = Colour::fixed(0x2e9e5b);
pub(crate) const AMBER: Colour = Colour::fixed(0xf09d13);
pub(crate) const CORAL: Colour = Colour::fixed(0xea5a52);
pub(crate) const PINK: Colour = Colour::fixed(0xd9509b);
pub(crate) const VIOLET: Colour = Colour::fixed(0x8458e0);
pub(crate) const SLATE: Colour = Colour::fixed(0x5d6b85);
