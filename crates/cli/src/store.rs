//! State between calls: one file a key, under `TAPWIRE_HOME`.

use std::{
    fs,
    io::{self, Write},
    path::PathBuf,
};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tapwire_driver::{Origin, Problem, Store};
use tempfile::NamedTempFile;

use crate::environment::variable;

/// A key can hold a phone's serial, which the phone chooses.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

pub struct FileStore {
    folder: PathBuf,
}

impl FileStore {
    /// The store in `TAPWIRE_HOME`, else in the platform's folder for data.
    pub fn in_home() -> Result<Self, Problem> {
        let home = variable("TAPWIRE_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(dirs::data_local_dir()?.join("tapwire")));
        let folder = home.ok_or_else(|| unusable("This user has no home folder."))?.join("state");
        fs::create_dir_all(&folder).map_err(|error| {
            unusable(format!("The folder {} could not be made: {error}.", folder.display()))
        })?;
        Ok(Self { folder })
    }

    fn path(&self, key: &str) -> PathBuf {
        self.folder.join(utf8_percent_encode(key, ESCAPED).to_string())
    }

    /// Writes beside the file and renames, so that no reader and no crash sees half of it.
    fn replace(&self, key: &str, value: &str) -> io::Result<()> {
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(value.as_bytes())?;
        file.as_file().sync_data()?;
        file.persist(self.path(key))?;
        Ok(())
    }
}

impl Store for FileStore {
    fn get(&self, key: &str) -> Option<String> {
        fs::read_to_string(self.path(key)).ok()
    }

    fn put(&self, key: &str, value: &str) -> Result<(), Problem> {
        self.replace(key, value).map_err(|error| {
            unusable(format!("{} could not be written: {error}.", self.path(key).display()))
        })
    }

    fn remove(&self, key: &str) {
        let _ = fs::remove_file(self.path(key));
    }
}

fn unusable(message: impl Into<String>) -> Problem {
    let cure = "Set TAPWIRE_HOME to a folder that you can write to.";
    Problem::new(Origin::Setup, "home_unusable", message, cure)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_key_is_one_file_inside_the_folder() {
        let home = tempfile::tempdir().unwrap();
        let store = FileStore { folder: home.path().into() };
        let keys = ["..", "../up", "/root", "a:b\\c", "a%3Ab", "中\n\0"];
        for key in keys {
            store.put(key, "older and longer").unwrap();
            store.put(key, key).unwrap();
        }
        assert_eq!(fs::read_dir(home.path()).unwrap().count(), keys.len());
        for key in keys {
            assert_eq!(store.get(key).unwrap(), key);
            store.remove(key);
            assert_eq!(store.get(key), None);
        }
    }
}
