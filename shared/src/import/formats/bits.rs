//! Flags that some programs never print, for `Format::hidden_bits`.

/// Of a device's type.
pub const DEFAULT_DEVICE: u64 = 1;

/// Of a floating-point configuration.
pub const SOFT_FLOAT: u64 = 1 << 6;
pub const CORRECTLY_ROUNDED: u64 = 1 << 7;

/// Of a queue's properties: all but out-of-order execution and profiling.
pub const BEYOND_PROFILING: u64 = !0b11;
