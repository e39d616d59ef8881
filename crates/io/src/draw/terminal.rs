//! A map in the terminal: cell by cell if it fits, else shrunk.

use std::cmp::Ordering::{Equal, Greater, Less};

use anstyle::{RgbColor, Style};
use patrol_core::Pos;

use super::ground::{Ground, Patch};
use super::palette::{FAINT_INK, FREE, GAP, OBSTACLE, ROUTE, Rgb, WALL, ink_on};
use super::tint::{Class, Tint};
use super::view::{Mark, View};

/// The room that a picture may take in a terminal.
#[derive(Clone, Copy, Debug)]
pub struct Terminal {
    /// Characters in a line.
    pub width: usize,
    /// Lines.
    pub height: usize,
    /// Whether to use colour. Without it the picture is plain text.
    pub colour: bool,
}

/// One cell or block of the picture.
#[derive(Clone)]
struct Tile {
    text: String,
    ground: Rgb,
    /// Whether the text says more than the colour does.
    marked: bool,
}

impl Tile {
    fn marked(text: impl ToString, ground: Rgb) -> Self {
        Self { text: text.to_string(), ground, marked: true }
    }

    fn of(patch: Patch, classes: &[Class]) -> Self {
        let symbol = match patch.class {
            _ if patch.wall > 0.6 => '█',
            Some(class) => classes[usize::from(class)].symbol,
            None if patch.obstacle >= 0.5 => '#',
            None => '.',
        };
        Self { text: symbol.into(), ground: patch.colour(classes), marked: false }
    }
}

impl Terminal {
    pub(super) fn draw(self, view: &View<'_>) -> String {
        let (rows, cols) = (view.grid.rows(), view.grid.cols());
        let classes = view.tint.classes();
        // The legend and the prompt come below.
        if rows + 2 <= self.height && 2 * cols <= self.width {
            let tiles = tiles(view, &classes, [1, 1], true);
            let widest = tiles.iter().map(|tile| tile.text.chars().count()).max().unwrap_or(1);
            if widest.max(2) * cols <= self.width {
                let width =
                    (widest + 1).max(if self.colour { 3 } else { 2 }).min(self.width / cols);
                let line =
                    |row: &[Tile]| row.iter().map(|t| self.tile(t, width)).collect::<String>();
                let lines: String = tiles.chunks(cols).map(|row| line(row) + "\n").collect();
                return lines + &self.key(view, &classes, None);
            }
        }
        let lines = self.height.saturating_sub(4).max(1);
        let block = cols.div_ceil(self.width.max(1)).max(rows.div_ceil(2 * lines));
        // A character is twice as tall as wide. In colour its two halves are two patches.
        let halves = if self.colour { 2 } else { 1 };
        let tiles = tiles(view, &classes, [2 * block / halves, block], false);
        let (cols, mut text) = (cols.div_ceil(block), String::new());
        for line in tiles.chunks(cols * halves) {
            let (upper, lower) = line.split_at(cols);
            for (col, top) in upper.iter().enumerate() {
                text += &match lower.get(col) {
                    Some(bottom) if bottom.marked && !top.marked => self.tile(bottom, 1),
                    _ if top.marked || !self.colour => self.tile(top, 1),
                    bottom => painted("▀", top.ground, bottom.map(|tile| tile.ground)),
                };
            }
            text.push('\n');
        }
        text + &self.key(view, &classes, Some(block))
    }

    fn tile(self, tile: &Tile, width: usize) -> String {
        match (self.colour, tile.text.as_str()) {
            (false, "█") => "█".repeat(width),
            (false, text) => format!("{text:>width$}"),
            (true, text) if tile.marked => {
                painted(&format!("{text:^width$}"), ink_on(tile.ground), Some(tile.ground))
            }
            (true, _) => {
                let dot = if width > 2 && tile.ground != WALL { "·" } else { "" };
                painted(&format!("{dot:^width$}"), FAINT_INK, Some(tile.ground))
            }
        }
    }

    /// The legend. `block` is the number of cells across a character, if the map was shrunk.
    fn key(self, view: &View<'_>, classes: &[Class], block: Option<usize>) -> String {
        let plain = |text: char, ground| Tile { text: text.into(), ground, marked: false };
        let mut entries = vec![(plain('.', FREE), "free"), (plain('#', OBSTACLE), "obstacle")];
        entries.extend((view.grid.counts().wall > 0).then(|| (plain('█', WALL), "wall")));
        if block.is_some() || matches!(view.tint, Tint::Reach(_)) {
            entries.extend(classes.iter().map(|c| (plain(c.symbol, c.colour), c.name.as_str())));
        }
        if let Some(route) = view.route {
            let (step, gap) = match block {
                None => (Tile::marked('→', ROUTE), Tile::marked('1', GAP)),
                Some(_) => (plain('*', ROUTE), plain('o', GAP)),
            };
            entries.push((step, "route"));
            entries.extend((!route.gaps.is_empty()).then_some((gap, "gap")));
        }
        entries.extend(view.kinds_of_mark().into_iter().map(|mark| (marker(mark), mark.name())));

        let width = if self.colour { 2 } else { 1 };
        let scale = block.map(|n| format!("one character is {n} × {} cells", 2 * n));
        let entries = (entries.iter())
            .map(|(tile, name)| {
                (format!("{} {name}", self.tile(tile, width)), width + 1 + name.len())
            })
            .chain(scale.map(|text| (text.clone(), text.len())));
        let (mut text, mut used) = (String::new(), 0);
        for (entry, width) in entries {
            if used > 0 {
                let fits = used + 2 + width <= self.width;
                text += if fits { "  " } else { "\n" };
                used = if fits { used + 2 } else { 0 };
            }
            text += &entry;
            used += width;
        }
        text + "\n"
    }
}

/// The tiles for blocks of `[tall, wide]` cells. Only single cells can have `detail`.
fn tiles(view: &View<'_>, classes: &[Class], block: [usize; 2], detail: bool) -> Vec<Tile> {
    let ground = Ground::new(view.grid, view.tint, block);
    let index = |at: Pos| at.row as usize / block[0] * ground.cols + at.col as usize / block[1];
    let mut tiles: Vec<_> = ground.patches.iter().map(|&patch| Tile::of(patch, classes)).collect();
    let cells = view.route.map_or(&[][..], |route| &route.cells);
    if detail {
        for (index, tile) in tiles.iter_mut().enumerate() {
            if let Some(value) = view.tint.value(index) {
                *tile = Tile::marked(value, tile.ground);
            }
        }
        for step in cells.windows(2) {
            tiles[index(step[0])] = Tile::marked(arrow(step[0], step[1]), ROUTE);
        }
        view.gap_cells().for_each(|(at, number)| tiles[index(at)] = Tile::marked(number, GAP));
    } else {
        // Of the route's cells in a block, those in gaps decide its colour if they are most.
        let mut counts = vec![[0usize; 2]; tiles.len()];
        cells.iter().for_each(|&at| counts[index(at)][0] += 1);
        view.gap_cells().for_each(|(at, _)| counts[index(at)][1] += 1);
        for (tile, [all, gap]) in tiles.iter_mut().zip(counts).filter(|(_, [all, _])| *all > 0) {
            let (text, ground) = if 2 * gap >= all { ("o", GAP) } else { ("*", ROUTE) };
            *tile = Tile { text: text.into(), ground, marked: false };
        }
    }
    view.marks.iter().rev().for_each(|&(at, mark)| tiles[index(at)] = marker(mark));
    tiles
}

/// Digits are taken by the gaps, so stops have a sign of their own.
fn marker(mark: Mark) -> Tile {
    let text = if let Mark::Stop(_) = mark { "@".into() } else { mark.label() };
    Tile::marked(text, mark.colour())
}

fn arrow(from: Pos, to: Pos) -> char {
    match (to.row.cmp(&from.row), to.col.cmp(&from.col)) {
        (Less, Less) => '↖',
        (Less, Equal) => '↑',
        (Less, Greater) => '↗',
        (Equal, Less) => '←',
        (Equal, _) => '→',
        (Greater, Less) => '↙',
        (Greater, Equal) => '↓',
        (Greater, Greater) => '↘',
    }
}

/// Text in the nearest of the 256 colours that all terminals have.
fn painted(text: &str, ink: Rgb, ground: Option<Rgb>) -> String {
    let nearest = |[r, g, b]: Rgb| anstyle_lossy::rgb_to_xterm(RgbColor(r, g, b)).into();
    let style = Style::new().fg_color(Some(nearest(ink))).bg_color(ground.map(nearest));
    format!("{style}{text}{style:#}")
}
