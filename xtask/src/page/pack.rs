//! Makes the page's parts small.

use std::io::Write;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use lzma_rust2::{LzmaOptions, LzmaWriter};

/// A module's magic number and version.
const WASM_HEADER: usize = 8;
const CUSTOM_SECTION: u8 = 0;

pub fn gzip(bytes: &[u8]) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

pub fn lzma(bytes: &[u8]) -> Result<Vec<u8>> {
    // WebAssembly is a stream of bytes, so a byte's position says nothing and the byte before it says much.
    let options = LzmaOptions { dict_size: 2 << 20, lc: 4, lp: 0, pb: 0, nice_len: 273, ..LzmaOptions::with_preset(9) };
    let mut encoder = LzmaWriter::new_use_header(Vec::new(), &options, Some(bytes.len() as u64))?;
    encoder.write_all(bytes)?;
    Ok(encoder.finish()?)
}

/// A module without its custom sections, such as the names of its functions. Those in trunk's output serve profilers.
pub fn stripped(module: &[u8]) -> Result<Vec<u8>> {
    let (header, mut rest) = module.split_at_checked(WASM_HEADER).context("the module is cut short")?;
    let mut kept = header.to_vec();
    while let [kind, after @ ..] = rest {
        let digits = 1 + after.iter().take_while(|&&byte| byte >= 0x80).count();
        let length = after.iter().take(digits).rev().fold(0, |length, byte| length << 7 | usize::from(byte & 0x7F));
        let section = rest.split_off(..1 + digits + length).context("the module is cut short")?;
        if *kind != CUSTOM_SECTION {
            kept.extend(section);
        }
    }
    Ok(kept)
}
