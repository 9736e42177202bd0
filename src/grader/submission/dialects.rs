//! The flags that make C link as older compilers link it. Each can break a newer program, so they are
//! tried only after the source as it is.

pub const AS_IT_IS: &str = "";
/// Several files may declare one global.
pub const COMMON_GLOBALS: &str = "-fcommon";
/// A plain `inline` function has a definition too. Since C99 it has none, unless every call is inlined.
pub const OLD_INLINE: &str = "-fcommon -fgnu89-inline";
