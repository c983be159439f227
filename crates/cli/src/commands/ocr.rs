//! `tapwire ocr`.

use std::{rc::Rc, time::Instant};

use serde_json::json;
use tapwire_ops::Files;
use tapwire_screen::Frame;

use crate::{
    failure::{Exit, Failure, Result},
    files::Disk,
    ocr, output,
};

/// Read the text in pictures: one line of JSON for each
#[derive(clap::Args)]
pub struct Args {
    /// PNG or JPEG files
    #[arg(required = true, value_name = "IMAGE")]
    images: Vec<String>,
}

pub async fn execute(args: Args) -> Result<()> {
    let off = || ocr::models::missing("OCR is off: there are no models.".into());
    let reader = ocr::reader()?.ok_or_else(off)?;
    for path in args.images {
        let encoded = Disk.read(&path)?;
        let began = Instant::now();
        let frame = Frame::decode(&encoded).map_err(|error| {
            Failure::new(Exit::Usage, error.code(), format!("{path}: {error}"), error.cure())
        })?;
        let lines = reader.read(Rc::new(frame), Vec::new()).await?.into_iter().map(|line| {
            let (min, max) = (line.bounds.min, line.bounds.max);
            json!({ "text": line.text, "bounds": [min.x, min.y, max.x, max.y] })
        });
        let (lines, ms) = (lines.collect::<Vec<_>>(), began.elapsed().as_millis() as u64);
        output::result(&output::json(&json!({ "ms": ms, "lines": lines })))?;
    }
    Ok(())
}
