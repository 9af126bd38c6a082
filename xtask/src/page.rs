//! Builds the viewer.

use crate::tools;

pub fn build() -> anyhow::Result<()> {
    tools::ensure_target(tools::WASM)?;
    tools::TRUNK.ensure()?;
    tools::WASM_BINDGEN.ensure()?;
    Ok(())
}
