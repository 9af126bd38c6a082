//! Holds a dump against the JSON Schema.

use std::sync::LazyLock;

#[track_caller]
pub fn assert_fits_schema(dump: &str) {
    static SCHEMA: LazyLock<(boon::Schemas, boon::SchemaIndex)> = LazyLock::new(|| {
        let (mut schemas, mut compiler) = (boon::Schemas::new(), boon::Compiler::new());
        let schema = serde_json::from_str(&shared::report::schema::generate()).unwrap();
        compiler.add_resource("urn:dump", schema).unwrap();
        let index = compiler.compile("urn:dump", &mut schemas).unwrap();
        (schemas, index)
    });
    let json = serde_json::from_str(dump).unwrap();
    SCHEMA.0.validate(&json, SCHEMA.1).unwrap_or_else(|error| panic!("{error:#}"));
}
