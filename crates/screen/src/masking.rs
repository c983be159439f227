//! Taking things out of a tree or a picture.

use euclid::{size2, vec2};

use crate::{Frame, Node, PictureRect, Role, Tree, reading::roles::role_of_class};

const COVER: [u8; 3] = [128; 3];
const DOTS: i32 = 6;

impl Node {
    /// Whether it takes text.
    pub fn is_field(&self) -> bool {
        role_of_class(self) == Some(Role::Field)
    }

    /// Whether what is inside it is a web page, which chooses its own ids and texts.
    pub fn is_web_view(&self) -> bool {
        ["WebView", "GeckoView"].iter().any(|end| self.class.ends_with(end))
    }

    /// Its text, description, hint and id: all of it that can hold an app's or a user's words.
    pub fn words(&self) -> [Option<&str>; 4] {
        [&self.text, &self.content_desc, &self.hint, &self.resource_id].map(Option::as_deref)
    }
}

impl Tree {
    /// Replaces one of the [`Node::words`] of the node at `index`.
    pub fn reword(&mut self, index: usize, which: usize, words: String) {
        let Some(node) = self.nodes.get_mut(index) else { return };
        let all = [&mut node.text, &mut node.content_desc, &mut node.hint, &mut node.resource_id];
        if let Some(old) = all.into_iter().nth(which) {
            *old = Some(words);
        }
    }
}

impl Frame {
    /// Paints `region` grey.
    pub fn cover(&mut self, region: PictureRect) {
        self.fill(region, COVER);
    }

    /// Paints `region` grey with a row of dots, so that it still reads as filled in.
    pub fn cover_text(&mut self, region: PictureRect) {
        let Some(region) = region.intersection(&self.bounds()) else { return };
        self.cover(region);
        let dot = (region.height() / 4).min(region.width() / (DOTS * 2 + 1));
        let dot = dot.min(self.size().width / 64);
        for place in 0..DOTS {
            let corner = region.min + vec2((place * 2 + 1) * dot, (region.height() - dot) / 2);
            self.fill(PictureRect::from_origin_and_size(corner, size2(dot, dot)), [255; 3]);
        }
    }
}
