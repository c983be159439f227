//! The phone's storage: a few fixed folders, with files in memory.

use std::{collections::BTreeMap, rc::Rc};

/// Bytes that are passed on without copying.
pub(crate) type Bytes = Rc<Vec<u8>>;

/// The size of all files together, and of what a pipe holds.
pub(crate) const CAPACITY: usize = 128 << 20;
pub(crate) const NO_SPACE: &str = "No space left on device";
pub(crate) const MISSING: &str = "No such file or directory";
const READ_ONLY: [&str; 4] = ["/", "/data", "/data/local", "/system"];
const WRITABLE: [&str; 3] = ["/data/local/tmp", "/sdcard", "/sdcard/Download"];

/// Errors are the C library's words, which commands print.
#[derive(Default)]
pub(crate) struct Files(BTreeMap<String, Bytes>);

/// The working folder is always `/`.
fn absolute(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            name => parts.push(name),
        }
    }
    format!("/{}", parts.join("/"))
}

fn folder_and_name(path: &str) -> (&str, &str) {
    let (folder, name) = path.rsplit_once('/').unwrap_or_default();
    (if folder.is_empty() { "/" } else { folder }, name)
}

pub(crate) fn is_folder(path: &str) -> bool {
    let path = absolute(path);
    READ_ONLY.iter().chain(&WRITABLE).any(|folder| *folder == path)
}

fn absent(path: &str) -> &'static str {
    if is_folder(path) { "Is a directory" } else { MISSING }
}

impl Files {
    pub fn read(&self, path: &str) -> Result<Bytes, &'static str> {
        self.0.get(&absolute(path)).cloned().ok_or_else(|| absent(path))
    }

    pub fn remove(&mut self, path: &str) -> Result<(), &'static str> {
        self.0.remove(&absolute(path)).map(drop).ok_or_else(|| absent(path))
    }

    pub fn write(&mut self, path: &str, bytes: &[u8]) -> Result<(), &'static str> {
        self.0.remove(&absolute(path));
        self.append(path, bytes)
    }

    pub fn append(&mut self, path: &str, bytes: &[u8]) -> Result<(), &'static str> {
        let path = absolute(path);
        let (folder, _) = folder_and_name(&path);
        if READ_ONLY.contains(&folder) {
            return Err("Read-only file system");
        }
        if is_folder(&path) || !is_folder(folder) {
            return Err(absent(&path));
        }
        if self.0.values().map(|file| file.len()).sum::<usize>() + bytes.len() > CAPACITY {
            return Err(NO_SPACE);
        }
        Rc::make_mut(self.0.entry(path).or_default()).extend_from_slice(bytes);
        Ok(())
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<&str> {
        let folder = absolute(folder);
        let paths = READ_ONLY.into_iter().chain(WRITABLE).chain(self.0.keys().map(String::as_str));
        let mut names: Vec<_> = paths
            .map(folder_and_name)
            .filter(|(parent, name)| *parent == folder && !name.is_empty())
            .map(|(_, name)| name)
            .collect();
        names.sort_unstable();
        names
    }
}
