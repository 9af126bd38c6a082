//! clinfo
