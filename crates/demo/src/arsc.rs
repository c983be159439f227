//! Writes the `resources.arsc` of a little APK: one string, in one language.

/// The id of that string.
pub(crate) const LABEL_ID: u32 = 0x7f01_0000;

fn words(values: &[usize]) -> Vec<u8> {
    values.iter().flat_map(|value| (*value as u32).to_le_bytes()).collect()
}

fn chunk(kind: usize, header: &[u8], body: &[u8]) -> Vec<u8> {
    let header_size = 8 + header.len();
    [&words(&[kind | header_size << 16, header_size + body.len()]), header, body].concat()
}

/// A pool of one short string, in UTF-8.
fn pool(text: &str) -> Vec<u8> {
    let lengths = [text.encode_utf16().count() as u8, text.len() as u8];
    let mut body = [&[0; 4][..], &lengths, text.as_bytes(), &[0]].concat();
    body.resize(body.len().next_multiple_of(4), 0);
    chunk(0x0001, &words(&[1, 0, 0x100, 32, 0]), &body)
}

/// `locale` is a language and a region, as in `zhCN`, or zeros for the untranslated string.
pub(crate) fn table(package: &str, locale: [u8; 4], label: &str) -> Vec<u8> {
    let mut config = [&words(&[64, 0])[..], &locale].concat();
    config.resize(64, 0);
    // The offset, then the entry with its key, then a value that is the pool's first string.
    let entries = words(&[0, 8, 0, 8 | 0x03 << 24, 0]);
    let strings = chunk(0x0201, &[words(&[1, 1, 88]), config].concat(), &entries);
    let varies_by_locale = chunk(0x0202, &words(&[1, 1]), &words(&[0x04]));
    let (types, keys) = (pool("string"), pool("app_name"));
    let mut name: Vec<_> = package.encode_utf16().flat_map(u16::to_le_bytes).collect();
    name.resize(256, 0);
    let header = [words(&[0x7f]), name, words(&[288, 0, 288 + types.len(), 0, 0])].concat();
    let package = chunk(0x0200, &header, &[types, keys, varies_by_locale, strings].concat());
    chunk(0x0002, &words(&[1]), &[pool(label), package].concat())
}
