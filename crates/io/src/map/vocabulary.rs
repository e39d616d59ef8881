//! What a raster's values stand for, and what they become when no flag names them.

use patrol_core::Cell::{self, Free, Obstacle, Wall};

use crate::{Item, RosClass};

/// What a raster's values stand for.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Vocabulary {
    /// Whole numbers or 64-bit floats.
    Numbers,
    /// 32-bit floats. A legend's numbers are rounded likewise, so that `0.1` names a stored 0.1.
    Floats32,
    /// 16-bit floats, likewise.
    Floats16,
    /// Grey levels up to 255.
    Grey8,
    /// Grey levels up to 65,535.
    Grey16,
    /// ASCII characters, of which the digits are numbers.
    Characters,
    /// Moving AI's letters, in upper case.
    MovingAi,
    /// Grey levels, with the class of each of the 256. A cell without a value is unknown.
    Ros(Vec<RosClass>),
}

const fn number(value: f64) -> Item {
    Item::Range(value, value)
}

const NUMBERS: &[(Cell, Item)] =
    &[(Free, number(0.0)), (Obstacle, number(1.0)), (Wall, number(2.0))];
const GREY_8: &[(Cell, Item)] =
    &[(Free, Item::Range(128.0, 255.0)), (Obstacle, Item::Range(0.0, 127.0))];
const GREY_16: &[(Cell, Item)] =
    &[(Free, Item::Range(32768.0, 65535.0)), (Obstacle, Item::Range(0.0, 32767.0))];
const CHARACTERS: &[(Cell, Item)] = &[
    NUMBERS[0],
    (Free, Item::Letter(b'.')),
    NUMBERS[1],
    (Obstacle, Item::Letter(b'#')),
    NUMBERS[2],
];
const MOVING_AI: &[(Cell, Item)] = &[
    (Free, Item::Letter(b'.')),
    (Free, Item::Letter(b'G')),
    (Free, Item::Letter(b'S')),
    (Obstacle, Item::Letter(b'@')),
    (Obstacle, Item::Letter(b'O')),
    (Obstacle, Item::Letter(b'T')),
    (Obstacle, Item::Letter(b'W')),
];
const ROS: &[(Cell, Item)] = &[
    (Free, Item::Class(RosClass::Free)),
    (Obstacle, Item::Class(RosClass::Unknown)),
    (Wall, Item::Class(RosClass::Partial)),
    (Wall, Item::Class(RosClass::Occupied)),
];

impl Vocabulary {
    /// The default legend, apart from no-data.
    pub(super) fn defaults(&self) -> &'static [(Cell, Item)] {
        match self {
            Self::Numbers | Self::Floats32 | Self::Floats16 => NUMBERS,
            Self::Grey8 => GREY_8,
            Self::Grey16 => GREY_16,
            Self::Characters => CHARACTERS,
            Self::MovingAi => MOVING_AI,
            Self::Ros(_) => ROS,
        }
    }

    pub(super) fn is_text(&self) -> bool {
        matches!(self, Self::Characters | Self::MovingAi)
    }

    pub(super) fn is_ros(&self) -> bool {
        matches!(self, Self::Ros(_))
    }

    /// `value` as the raster would store it.
    pub(super) fn round(&self, value: f64) -> f64 {
        match self {
            Self::Floats32 => f64::from(value as f32),
            Self::Floats16 => half::f16::from_f64(value).to_f64(),
            _ => value,
        }
    }

    /// Calls `each` with the ends of every range of stored values that `item` names. NaN at both
    /// ends stands for the cells without a value.
    pub(super) fn ranges(&self, item: Item, mut each: impl FnMut(f64, f64)) {
        let mut letter = |letter: u8| each(letter.into(), letter.into());
        match (item, self) {
            (Item::NoData, _) => each(f64::NAN, f64::NAN),
            (Item::Letter(found), Self::Characters) => letter(found),
            (Item::Letter(found), Self::MovingAi) => letter(found.to_ascii_uppercase()),
            (Item::Range(low, high), _) if self.is_text() => {
                each(low.ceil().max(0.0) + 48.0, high.floor().min(9.0) + 48.0);
            }
            (Item::Range(low, high), _) => each(self.round(low), self.round(high)),
            (Item::Class(class), Self::Ros(classes)) => {
                let mut first = 0;
                for run in classes.chunk_by(|a, b| a == b) {
                    if run[0] == class {
                        each(first as f64, (first + run.len() - 1) as f64);
                    }
                    first += run.len();
                }
                if class == RosClass::Unknown {
                    each(f64::NAN, f64::NAN);
                }
            }
            (Item::Letter(_) | Item::Class(_), _) => {}
        }
    }

    /// A stored value as a legend would name it.
    pub(super) fn name(&self, value: f64) -> String {
        match self {
            Self::Ros(_) if value.is_nan() => RosClass::Unknown.name().into(),
            _ if value.is_nan() => Item::NoData.to_string(),
            Self::Ros(classes) => classes[value as usize].name().into(),
            Self::Characters | Self::MovingAi => char::from(value as u8).into(),
            Self::Floats32 if value.abs() >= 1e16 => format!("{:e}", value as f32),
            Self::Floats32 | Self::Floats16 => (value as f32).to_string(),
            _ if value.abs() >= 1e16 || value.abs() < 1e-9 && value != 0.0 => format!("{value:e}"),
            _ => value.to_string(),
        }
    }
}
