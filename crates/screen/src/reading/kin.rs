//! Links the nodes that a person takes for one thing, so that a selector can name it by any.

use super::Screen;
use crate::element::Kin;

impl Screen<'_> {
    /// Each node's links, given the position of every node that is an element of the view.
    pub(super) fn kin(&self, positions: &[Option<usize>]) -> Vec<Kin> {
        // For each node, how many outermost elements are in it, and one of them.
        let mut inside = vec![(0, None); self.items.len()];
        for (index, item) in self.items.iter().enumerate().rev() {
            if positions[index].is_some() {
                inside[index] = (1, positions[index]);
            }
            let (count, one) = inside[index];
            if let Some(parent) = item.node.parent {
                inside[parent] = (inside[parent].0 + count, inside[parent].1.or(one));
            }
        }
        let mut kin: Vec<Kin> = Vec::with_capacity(self.items.len());
        for (index, item) in self.items.iter().enumerate() {
            let row = item.owner.filter(|owner| !self.items[*owner].container);
            let listed_as = match inside[index] {
                _ if positions[index].is_some() || item.container => None,
                (0, _) => row.and_then(|row| positions[row].or(kin[row].listed_as)),
                (1, only) => only,
                _ => None,
            };
            let lender = item.neighbour.map(|neighbour| neighbour.index);
            let lender = lender.filter(|text| self.items[*text].words == item.label);
            kin.push(Kin { listed_as, named_by: lender.and_then(|text| positions[text]) });
        }
        kin
    }
}
