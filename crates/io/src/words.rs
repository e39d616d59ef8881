//! Numbers as people read them.

/// A measure with at most three decimals, or three significant digits if it is small.
pub fn figure(value: f64) -> String {
    if value != 0.0 && !(1e-6..1e15).contains(&value.abs()) {
        return format!("{value:.3e}");
    }
    let decimals = (2.0 - value.abs().log10().floor()).clamp(3.0, 9.0) as usize;
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
}

/// A count with commas between the thousands.
pub fn thousands(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", thousands(count / 1000), count % 1000),
    }
}

/// `1 gap` or `2 gaps`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// Lines of cells in right-aligned columns.
pub fn table(lines: &[Vec<String>]) -> String {
    let width = |col: usize| lines.iter().map(|line| line[col].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..lines[0].len()).map(width).collect();
    let cells = lines.iter().flat_map(|line| {
        let cells = line.iter().zip(&widths).map(|(cell, width)| format!("  {cell:>width$}"));
        cells.chain(["\n".into()])
    });
    cells.collect()
}

#[test]
fn numbers_are_short() {
    let figures = [0.0, 100.0, 0.1 + 0.2, 2.82842, 0.000_123_44, 1e20].map(figure);
    assert_eq!(figures, ["0", "100", "0.3", "2.828", "0.000123", "1.000e20"]);
    assert_eq!([7, 1000, 12_003_456].map(thousands), ["7", "1,000", "12,003,456"]);
}
