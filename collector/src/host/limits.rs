//! The limits that `ulimit` has put on this process, and so on the drivers.

use shared::report::Limits;

use super::reader::HostReader;

pub fn read(reader: &HostReader) -> Option<Limits> {
    let table = reader.text("/proc/self/limits")?;
    Some(Limits {
        address_space: soft_limit(&table, "Max address space"),
        data: soft_limit(&table, "Max data size"),
        stack: soft_limit(&table, "Max stack size"),
        file_size: soft_limit(&table, "Max file size"),
        locked_memory: soft_limit(&table, "Max locked memory"),
        open_files: soft_limit(&table, "Max open files"),
        processes: soft_limit(&table, "Max processes"),
        ..Limits::default()
    })
}

/// The first column after the label. `None` for `unlimited`.
fn soft_limit(table: &str, label: &str) -> Option<u64> {
    let columns = table.lines().find_map(|line| line.strip_prefix(label))?;
    columns.split_whitespace().next()?.parse().ok()
}
