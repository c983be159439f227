//! The files that a command's arguments name.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
};

use tapwire_driver::{Origin, Problem};
use tapwire_ops::{Error, Files, Result};

/// More than any dump or screenshot that can be used.
const MAX_MIB: u64 = 160;

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &str) -> Result<Vec<u8>> {
        let (mut bytes, most) = (Vec::new(), MAX_MIB << 20);
        let cause =
            match File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes)) {
                Ok(count) if count as u64 <= most => return Ok(bytes),
                Ok(_) => format!("it is larger than {MAX_MIB} MiB"),
                Err(error) => error.to_string(),
            };
        Err(Error::Usage(format!("The file {path} cannot be read: {cause}.")))
    }

    fn save(&self, path: Option<&str>, png: &[u8]) -> Result<String> {
        let written = match path {
            Some(path) => fs::write(path, png).map(|()| path.into()),
            None => save_as_new(png),
        };
        written.map_err(|error| {
            let message =
                format!("{} could not be written: {error}.", path.unwrap_or("The picture"));
            let cure = "Give --out a file in a folder that you can write to.";
            Problem::new(Origin::Setup, "cannot_write", message, cure).into()
        })
    }
}

fn save_as_new(png: &[u8]) -> io::Result<String> {
    let mut number = 1_u64;
    loop {
        let name = format!("screenshot-{number}.png");
        match File::create_new(&name) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            file => return file?.write_all(png).map(|()| name),
        }
    }
}
