//! The gaps that a four-move route cannot do without.
//!
//! Any way of at most k + 1 moves between free cells is legal. If one of the shortest ways between
//! two such cells touches a third free cell, its two parts serve as well. So a gap is needed only
//! where all the shortest ways are obstacles throughout: through thin places and across tips.

use super::plane::{MARGIN, Plane, Point};
use crate::bits::ones;

/// The column of the first cell, in a window of one word a row.
const CENTRE: usize = MARGIN as usize - 1;

/// Tells `found` of each needed crossing from `from` to a cell later in row order, with its moves.
#[inline(always)]
pub fn crossings(
    closed: &Plane,
    walls: &Plane,
    from: Point,
    k: u32,
    mut found: impl FnMut(Point, u32),
) {
    // A breadth-first search, a row in each word. `spoilt` ways have touched a free cell.
    const MIDDLE: usize = CENTRE + 1;
    let [mut unseen, mut free, mut front, mut spoilt] = [[0_u64; 2 * MIDDLE + 1]; 4];
    let corner = [from[0] - MIDDLE as i32, from[1] - CENTRE as i32];
    let read = |row: usize, unseen: &mut [u64], free: &mut [u64]| {
        let at = [corner[0] + row as i32, corner[1]];
        (unseen[row], free[row]) = (!walls.window(at), !closed.window(at));
    };
    read(MIDDLE, &mut unseen, &mut free);
    front[MIDDLE] = 1 << CENTRE;
    unseen[MIDDLE] &= !front[MIDDLE];
    for moves in 1..=(k as usize + 1).min(CENTRE) {
        read(MIDDLE - moves, &mut unseen, &mut free);
        read(MIDDLE + moves, &mut unseen, &mut free);
        let (mut front_above, mut spoilt_above, mut inside) = (0, 0, 0);
        for row in MIDDLE - moves..MIDDLE + moves + 1 {
            let spread =
                |above: u64, rows: &[u64]| above | rows[row] << 1 | rows[row] >> 1 | rows[row + 1];
            let reached = spread(front_above, &front) & unseen[row];
            let clean = reached & !spread(spoilt_above, &spoilt);
            (front_above, spoilt_above) = (front[row], spoilt[row]);
            (front[row], spoilt[row]) = (reached, reached & (!clean | free[row]));
            unseen[row] &= !reached;
            inside |= clean & !free[row];
            if moves > 1 {
                for bit in ones(clean & free[row]) {
                    let to = [corner[0] + row as i32, corner[1] + bit as i32];
                    if to > from {
                        found(to, moves as u32);
                    }
                }
            }
        }
        if inside == 0 {
            return;
        }
    }
}

/// The same on a map without walls, for any k. There the shortest ways fill the rectangle between
/// two cells, which must hold no third free cell. `free` has those, and the margin.
#[inline(always)]
pub fn crossings_without_walls(
    closed: &Plane,
    free: &Plane,
    from: Point,
    k: u32,
    mut found: impl FnMut(Point, u32),
) {
    let most = k.min(1 << 30) as i32 + 1;
    for right in [true, false] {
        let (mut at, mut reach) = (from, most);
        for down in 0..=most {
            // Each row is searched only as far as the rows above were clear.
            reach = reach.min(most - down);
            let across = if down > 0 && free.get(at) { 0 } else { free.scan(at, right, reach) };
            if across <= reach {
                let to = [at[0], at[1] + if right { across } else { -across }];
                if down + across > 1 && to > from && (right || across > 0) && !closed.get(to) {
                    found(to, (down + across) as u32);
                }
                reach = across - 1;
            }
            if reach < i32::from(!right) {
                break;
            }
            at[0] += 1;
        }
    }
}
