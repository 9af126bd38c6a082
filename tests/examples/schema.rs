//! Prints the dump's JSON Schema. `cargo xtask schema` saves it in the docs.

fn main() {
    print!("{}", shared::report::schema::generate());
}
