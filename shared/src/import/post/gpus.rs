//! The GPUs that a post names.

use super::words::Words;
use crate::report::GpuKind;

/// The words that a model's number follows, as their makers write them.
#[rustfmt::skip]
const SERIES: [&str; 19] = [
    "GTX", "RTX", "GT", "GTS", "GeForce", "Quadro", "Tesla", "RX", "R5", "R7", "R9", "HD", "Vega", "UHD", "Arc", "Mali",
    "Adreno", "Graphics", "FirePro",
];
const SUFFIXES: [&str; 4] = ["Ti", "XT", "XTX", "Super"];
/// As in `6900XT`.
const LONGEST_NUMBER: usize = 7;

pub fn is_named(words: &Words) -> bool {
    #[rustfmt::skip]
    const WORDS: [&str; 15] = [
        "vram", "gfx", "gpu", "igpu", "graphics", "video card", "nvidia", "geforce", "gtx", "rtx", "radeon", "amd card", "amd driver",
        "mali ", "adreno",
    ];
    words.has(&WORDS)
}

/// Whether the clause says that the machine has none. Where more follows, as in "no GPU listed", it may have one.
pub fn is_denied(clause: &Words) -> bool {
    const OWNERS: [&str; 8] = ["i", "we", "machine", "server", "computer", "pc", "laptop", "vm"];
    let mut words = clause.list();
    words.retain(|word| !["a", "any", "do", "does"].contains(word));
    match words[..] {
        [.., owner, "have" | "has", "no", "gpu"] | [.., owner, "not", "have", "gpu"] => OWNERS.contains(&owner),
        _ => false,
    }
}

/// The models in a line, such as `GTX 650 Ti`.
pub fn models(text: &str) -> Vec<String> {
    let words: Vec<&str> = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    (0..words.len()).filter_map(|at| model(&words[..at], &words[at..])).collect()
}

fn model(before: &[&str], words: &[&str]) -> Option<String> {
    let among = |word: &str, list: &[&'static str]| list.iter().copied().find(|it| it.eq_ignore_ascii_case(word));
    let (series, number, rest) = match words {
        [first, number, rest @ ..] if among(first, &SERIES).is_some() => (among(first, &SERIES)?, *number, rest),
        [first, rest @ ..] => {
            let (series, number) = first.split_at(first.find(|c: char| c.is_ascii_digit())?);
            (among(series, &["GTX", "RTX", "GT", "RX"])?, number, rest)
        }
        [] => return None,
    };
    let digits = number.chars().filter(char::is_ascii_digit).count();
    let is_amount = number.to_ascii_lowercase().ends_with(['b', 'h']) || number.starts_with('0');
    // Ryzen processors are shortened as `R5 4600H`.
    let is_processor = series.starts_with('R') && series.ends_with(['5', '7', '9']) && digits > 3;
    if digits < 2 || number.len() > LONGEST_NUMBER || is_amount || is_processor {
        return None;
    }
    let series = match series {
        "Graphics" => format!("{} Graphics", among(before.last()?, &["HD", "UHD", "Iris"])?),
        _ => series.into(),
    };
    let suffix = rest.first().and_then(|word| among(word, &SUFFIXES)).map(|suffix| format!(" {suffix}"));
    Some(format!("{series} {}{}", number.to_ascii_uppercase(), suffix.unwrap_or_default()))
}

/// The one model that all of these spell, in its fullest form.
pub fn only_model(models: &[String]) -> Option<String> {
    let fullest = models.iter().max_by_key(|model| model.len())?;
    models.iter().all(|model| fullest.starts_with(model)).then(|| fullest.clone())
}

/// The kind of GPU that the first of these words names.
pub fn kind(words: &[&str]) -> Option<GpuKind> {
    let (series, number) = series_and_number(words)?;
    Some(match (series, number, words) {
        ("nvidia" | "geforce" | "gtx" | "rtx" | "quadro" | "tesla", ..) => GpuKind::Nvidia,
        (.., ["amd", "nvidia", ..] | ["amd", "or" | "and", "nvidia", ..]) => GpuKind::Amd,
        // Docker's option.
        (.., ["gpus", "all", ..]) => GpuKind::Nvidia,
        ("rx", Some(400..=599), _) | ("gfx", Some(600..=899), _) => GpuKind::AmdBeforeVega,
        ("polaris" | "ellesmere" | "baffin" | "tahiti" | "pitcairn", ..) => GpuKind::AmdBeforeVega,
        (.., ["radeon", "r7" | "r9", ..]) => GpuKind::AmdBeforeVega,
        ("radeon" | "ati" | "firepro" | "amdgpu" | "rocm" | "vega", ..) | ("rx" | "gfx", Some(900..), _) => {
            GpuKind::Amd
        }
        (.., ["amd", "gpu" | "gpus" | "card" | "cards" | "graphics", ..]) => GpuKind::Amd,
        ("uhd", Some(600..=699), _) => GpuKind::IntelLegacy,
        (.., ["hd" | "uhd", "graphics", model, ..]) if is_gen_9(model) => GpuKind::IntelLegacy,
        ("uhd", ..)
        | (.., ["iris", "xe", ..] | ["intel", "arc" | "gpu" | "gpus" | "igpu" | "graphics" | "hd" | "runtime", ..]) => {
            GpuKind::Intel
        }
        ("mali" | "libmali", ..) | ("rk", Some(3399 | 3566 | 3568 | 3588), _) => GpuKind::Mali,
        ("adreno", ..) => GpuKind::Adreno,
        _ => return None,
    })
}

pub fn is_radeon_since_vega(words: &[&str]) -> bool {
    matches!(series_and_number(words), Some(("vega" | "navi", _) | ("rx" | "gfx", Some(900..))))
}

/// Of `rx 580` and of `rx580`.
fn series_and_number<'a>(words: &[&'a str]) -> Option<(&'a str, Option<u32>)> {
    let first = *words.first()?;
    let (series, attached) = first.split_at(first.find(|c: char| c.is_ascii_digit()).unwrap_or(first.len()));
    let model = if attached.is_empty() { words.get(1).copied().unwrap_or_default() } else { attached };
    Some((series, model.trim_end_matches(|c: char| c.is_ascii_alphabetic()).parse().ok()))
}

/// As in `AMD TAHITI (DRM 2.49.0, LLVM 5.0.0)`. Mesa had turned the two round before it had rusticl.
pub fn is_named_by_clover(line: &str) -> bool {
    let has_old_name = line.split_once("DRM ").is_some_and(|(_, rest)| rest.contains(", LLVM "));
    let is_of_graphics = line.contains("OpenGL") || line.to_ascii_lowercase().contains("renderer");
    (has_old_name && !is_of_graphics) || line.contains("OpenCL 1.1 Mesa") || line.contains("Clover, Mesa")
}

/// Such as the 520 of `HD Graphics 520`.
fn is_gen_9(model: &str) -> bool {
    model.parse().is_ok_and(|number: u32| (500..=699).contains(&number))
}
