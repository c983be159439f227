//! Prints, as JSON, the boxes that the tree beside each named screenshot explains. The OCR
//! benchmark gives them to the workers, as the driver does.

use std::{collections::BTreeMap, error::Error, fs, path::Path};

use tapwire_screen::{Frame, Layout, Mapping, Tree};

fn main() -> Result<(), Box<dyn Error>> {
    let mut boxes = BTreeMap::new();
    for file in std::env::args().skip(1) {
        let picture = Frame::decode(&fs::read(&file)?)?.size();
        let tree = Tree::parse(&fs::read(Path::new(&file).with_extension("xml"))?)?;
        // A file does not say where the bars and the keyboard were, so they are read too.
        let layout = Layout::of_size(picture.cast_unit());
        boxes.insert(file, tree.explained(&layout, &Mapping { picture, device: layout.size }));
    }
    println!("{}", serde_json::to_string(&boxes)?);
    Ok(())
}
