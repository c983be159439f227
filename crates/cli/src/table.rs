//! Tab-separated lines as columns for a person.

use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Where a cell is cut, in a terminal's columns.
const WIDEST: usize = 48;

/// `tsv` with its cells lined up. A line without a tab stays as it is.
pub fn aligned(tsv: &str) -> String {
    lined_up(tsv, cut)
}

/// The same with no cell cut.
pub fn whole(tsv: &str) -> String {
    lined_up(tsv, str::to_owned)
}

fn lined_up(tsv: &str, cut: fn(&str) -> String) -> String {
    let mut widths = Vec::new();
    for line in tsv.lines().filter(|line| line.contains('\t')) {
        for (column, cell) in line.split('\t').enumerate() {
            widths.resize(widths.len().max(column + 1), 0);
            widths[column] = widths[column].max(cut(cell).width());
        }
    }
    let row = |line: &str| {
        if !line.contains('\t') {
            return line.to_owned();
        }
        let cells = line.split('\t').map(cut).zip(&widths);
        let padded =
            cells.map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.width())));
        padded.collect::<String>().trim_end().to_owned()
    };
    tsv.lines().map(row).collect::<Vec<_>>().join("\n")
}

fn cut(cell: &str) -> String {
    if cell.width() <= WIDEST {
        return cell.into();
    }
    let mut used = 0;
    let fits = |c: &char| {
        used += c.width().unwrap_or(0);
        used < WIDEST
    };
    cell.chars().take_while(fits).chain(['…']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wide_and_long_cells_keep_the_columns_straight() {
        assert_eq!(aligned("# a\nid\ttext\n设置\tx"), "# a\nid    text\n设置  x");
        let table = aligned(&format!("{}\ta\nb\tc", "x".repeat(99)));
        assert!(table.lines().all(|line| line.width() == WIDEST + 3), "{table}");
    }
}
