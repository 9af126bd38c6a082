//! OpenCL's "ask for the size, then fetch" protocol, with buffers that are zeroed, padded and capped.

use std::ffi::c_void;
use std::ptr::null_mut;

use shared::report::Failure;

use super::api::check;

/// The longest known reply, PoCL 7's list of sub-group sizes, is 32 KiB.
const MAX_REPLY: usize = 1 << 20;
/// One missing type can give an error for each number of a large table.
const MAX_LOG: usize = 64 << 20;
const MAX_ENTRIES: usize = 4096;
/// Room for a driver that writes more than it announced.
pub const PADDING: usize = 64 << 10;
/// How much of the padding is checked for such a write.
const WATCHED: usize = 64;

/// A `clGet*Info` function with its object and property chosen: it takes the room, the buffer and where to put
/// the size.
pub trait Info: Fn(usize, *mut c_void, *mut usize) -> Result<i32, Failure> {}

impl<F: Fn(usize, *mut c_void, *mut usize) -> Result<i32, Failure>> Info for F {}

pub fn fetch(info: &impl Info) -> Result<Vec<u8>, Failure> {
    fetch_sized(size(info)?, info)
}

pub fn size(info: &impl Info) -> Result<usize, Failure> {
    let mut size = 0;
    check(info(0, null_mut(), &raw mut size))?;
    Ok(size)
}

pub fn fetch_log(info: &impl Info) -> Result<Vec<u8>, Failure> {
    fetch_up_to(MAX_LOG, size(info)?, info)
}

pub fn fetch_sized(size: usize, info: &impl Info) -> Result<Vec<u8>, Failure> {
    fetch_up_to(MAX_REPLY, size, info)
}

fn fetch_up_to(most: usize, size: usize, info: &impl Info) -> Result<Vec<u8>, Failure> {
    // NVIDIA 470 announces an empty array, then fails the fetch.
    if size == 0 {
        return Ok(Vec::new());
    }
    if size > most {
        return Err(Failure::BadReply(format!("{size} bytes, expected at most {most}")));
    }
    let mut buffer = vec![0_u8; size + PADDING];
    let mut written = size;
    check(info(size, buffer.as_mut_ptr().cast(), &raw mut written))?;
    if buffer[size..][..WATCHED].iter().any(|&byte| byte != 0) {
        return Err(Failure::BadReply(format!("more than the {size} bytes that it announced")));
    }
    let length = if written == 0 { size } else { written.min(size) };
    Ok(buffer[..length].to_vec())
}

/// Fetches a property that is one `size_t`.
pub fn fetch_size(info: &impl Info) -> Result<usize, Failure> {
    let reply = fetch_sized(size_of::<usize>(), info)?;
    let size = words(&reply).next();
    size.ok_or_else(|| Failure::BadReply(format!("{} bytes, expected {}", reply.len(), size_of::<usize>())))
}

/// The addresses or sizes in a reply.
fn words(bytes: &[u8]) -> impl Iterator<Item = usize> {
    let (words, _) = bytes.as_chunks();
    words.iter().copied().map(usize::from_ne_bytes)
}

/// The pointers in a reply that are not null.
pub fn pointers<T>(bytes: &[u8]) -> Vec<*mut T> {
    words(bytes).filter(|&address| address != 0).map(std::ptr::with_exposed_provenance_mut).collect()
}

/// Calls a function that lists entries, taking the room, the array and where to put the count. Entries that it
/// counted but left `blank` are dropped.
pub fn list<T: Copy + PartialEq>(
    blank: T,
    call: impl Fn(u32, *mut T, *mut u32) -> Result<i32, Failure>,
) -> Result<Vec<T>, Failure> {
    let mut count = 0;
    check(call(0, null_mut(), &raw mut count))?;
    let length = count as usize;
    if length > MAX_ENTRIES {
        return Err(Failure::BadReply(format!("{count} entries, expected at most {MAX_ENTRIES}")));
    }
    let mut entries = vec![blank; length + PADDING / size_of::<T>()];
    if length > 0 {
        check(call(count, entries.as_mut_ptr(), &raw mut count))?;
    }
    Ok(entries[..length].iter().copied().filter(|&entry| entry != blank).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A driver that announces one size, writes these bytes, and then reports another size.
    fn driver(announced: usize, bytes: &[u8], reported: usize) -> impl Info {
        move |_, buffer: *mut c_void, size: *mut usize| {
            // SAFETY: the tests write less than the padding.
            unsafe {
                *size = if buffer.is_null() { announced } else { reported };
                if !buffer.is_null() {
                    buffer.cast::<u8>().copy_from(bytes.as_ptr(), bytes.len());
                }
            }
            Ok(0)
        }
    }

    #[test]
    fn a_reply_holds_only_what_the_driver_wrote() {
        let cases = [
            ("honest", 3, "abc", 3, Some("abc")),
            ("empty", 0, "never fetched", 0, Some("")),
            ("short write", 4, "ab", 4, Some("ab\0\0")),
            ("second size is smaller", 4, "ab", 2, Some("ab")),
            ("second size is absurd", 2, "ab", usize::MAX, Some("ab")),
            ("overlong write", 2, "abcd", 2, None),
            ("absurd size", usize::MAX, "", 0, None),
        ];
        for (case, announced, bytes, reported, expected) in cases {
            assert_eq!(fetch(&driver(announced, bytes.as_bytes(), reported)).ok(), expected.map(Vec::from), "{case}");
        }
    }

    #[test]
    fn a_list_drops_unwritten_entries_and_refuses_an_absurd_count() {
        let listing = |claimed: u32| {
            list(0_u32, |_, entries, count| {
                // SAFETY: `list` passes a count, and room for an entry or no array.
                unsafe {
                    *count = claimed;
                    if let Some(first) = entries.as_mut() {
                        *first = 7;
                    }
                }
                Ok(0)
            })
        };
        assert_eq!(listing(3), Ok(vec![7]));
        assert!(matches!(listing(u32::MAX), Err(Failure::BadReply(_))));
    }
}
