//! Follows a program from its code through compiling and linking, and through a binary of it.

use std::ffi::c_char;
use std::sync::Arc;

use super::wishes;
use crate::calls::ask;
use crate::calls::includes;
use crate::calls::programs::fingerprint;
use crate::cl::{self, Handle, Opaque};
use crate::failure::Outcome;
use crate::functions::driver;
use crate::headers::words;
use crate::objects;
use crate::protocol::capture::{Constant, Recipe, Unit};

fn recipe_of(program: Handle) -> Option<Arc<Recipe>> {
    objects::lock().programs.get(program)?.recipe.clone()
}

pub fn set(program: Handle, recipe: Option<Arc<Recipe>>) {
    if let Some(state) = objects::lock().programs.get_mut(program) {
        state.recipe = recipe;
    }
}

fn of_unit(unit: Unit) -> Option<Arc<Recipe>> {
    Some(Arc::new(Recipe { units: vec![unit], link_options: None }))
}

/// Its only unit, if it is made of SPIR-V.
fn spir_v_of(program: Handle) -> Option<Unit> {
    let recipe = recipe_of(program)?;
    let unit = recipe.units.first().filter(|unit| unit.is_spir_v && recipe.link_options.is_none());
    unit.cloned()
}

pub fn note_spir_v(program: Handle, module: &[u8]) {
    if wishes().is_some() {
        set(program, of_unit(Unit { is_spir_v: true, code: module.to_vec(), ..Unit::default() }));
    }
}

pub unsafe fn set_constant(program: Handle, id: u32, size: usize, value: Opaque) -> Outcome<()> {
    driver::clSetProgramSpecializationConstant(program, id, size, value)?;
    if let Some(mut unit) = spir_v_of(program) {
        unit.constants.push(Constant { id, value: cl::items(value.cast::<u8>(), size).to_vec() });
        set(program, of_unit(unit));
    }
    Ok(())
}

/// Call it before the compiler runs, while the included files are still there.
pub unsafe fn note_build(program: Handle, options: *const c_char, headers: &[Handle], names: Opaque) {
    if wishes().is_none() {
        return;
    }
    if let Some(unit) = includes::of_build(program, options, headers, names) {
        set(program, of_unit(unit));
    } else if let Some(unit) = spir_v_of(program) {
        set(program, of_unit(Unit { options: words(cl::string(options)), ..unit }));
    }
}

/// `None` unless each of the inputs has a recipe.
pub unsafe fn of_link(inputs: &[Handle], options: *const c_char) -> Option<Arc<Recipe>> {
    wishes()?;
    let mut units = Vec::new();
    for &input in inputs {
        units.extend(recipe_of(input)?.units.iter().cloned());
    }
    Some(Arc::new(Recipe { units, link_options: Some(words(cl::string(options))) }))
}

/// Some programs build a source, ask for its binary, and run that. `places` is the answer to that query.
pub unsafe fn note_binaries_given(program: Handle, places: &[u8]) {
    let Some(recipe) = recipe_of(program) else { return };
    let sizes = ask::bytes(ask::program(program, cl::PROGRAM_BINARY_SIZES)).unwrap_or_default();
    let words = |bytes: &[u8]| bytes.as_chunks().0.iter().copied().map(usize::from_ne_bytes).collect::<Vec<_>>();
    for (size, place) in words(&sizes).into_iter().zip(words(places)) {
        let key = fingerprint(cl::items(std::ptr::with_exposed_provenance(place), size));
        objects::lock().capture.binaries.insert(key, recipe.clone());
    }
}

pub fn note_binary_taken(program: Handle, fingerprint: u64) {
    let recipe = objects::lock().capture.binaries.get(&fingerprint).cloned();
    set(program, recipe);
}
