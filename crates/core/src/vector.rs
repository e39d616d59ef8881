//! The choice of vector instructions, made at run time.

use std::sync::OnceLock;

use fearless_simd::Level;

/// A set of vector instructions that this processor has. Answers are the same on all of them.
#[derive(Clone, Copy, Debug)]
pub struct VectorLevel {
    name: &'static str,
    level: Level,
}

impl VectorLevel {
    /// Every level that this processor can run, best first. The last is `portable`.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        let levels = [
            #[cfg(target_arch = "x86_64")]
            ("avx512", best.as_avx512().map(Level::Avx512)),
            #[cfg(target_arch = "x86_64")]
            ("avx2", best.as_avx2().map(Level::Avx2)),
            #[cfg(target_arch = "x86_64")]
            ("sse4.2", best.as_sse4_2().map(Level::Sse4_2)),
            #[cfg(target_arch = "aarch64")]
            ("neon", best.as_neon().map(Level::Neon)),
            ("portable", Some(Level::baseline())),
        ];
        levels.into_iter().filter_map(|(name, level)| Some(Self { name, level: level? })).collect()
    }

    /// `avx512`, `avx2`, `sse4.2`, `neon` or `portable`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// The level for `fearless_simd::dispatch!`.
    pub fn simd(self) -> Level {
        self.level
    }
}

/// The level in use: the best one, unless the variable `PATROL_SIMD` names another available one.
pub fn vector_level() -> VectorLevel {
    static CHOSEN: OnceLock<VectorLevel> = OnceLock::new();
    *CHOSEN.get_or_init(|| {
        let (levels, wanted) =
            (VectorLevel::available(), std::env::var("PATROL_SIMD").unwrap_or_default());
        *levels.iter().find(|level| level.name.eq_ignore_ascii_case(&wanted)).unwrap_or(&levels[0])
    })
}
