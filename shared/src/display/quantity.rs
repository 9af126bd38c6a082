//! Numbers with their units.

use crate::catalogue::Unit;

/// Such as `79.18 GiB`, `1,980 MHz` or `0x10de`.
pub fn quantity(number: u64, unit: Unit) -> String {
    match unit {
        Unit::None => grouped(number),
        Unit::Bytes => bytes(number.into()),
        Unit::Kibibytes => bytes(u128::from(number) << 10),
        Unit::Hex => format!("{number:#x}"),
        Unit::Ordinal => number.to_string(),
        Unit::Pixels if number == 1 => "1 pixel".into(),
        _ => format!("{} {}", grouped(number), unit.symbol()),
    }
}

/// With commas between thousands, from five digits up: `1024`, `65,536`.
pub fn grouped(number: u64) -> String {
    let digits = number.to_string();
    if digits.len() <= 4 {
        return digits;
    }
    let mut grouped = String::new();
    for (index, digit) in digits.char_indices() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) {
            grouped.push(',');
        }
        grouped.push(digit);
    }
    grouped
}

/// Such as `1 device` or `3 devices`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u64), if count == 1 { "" } else { "s" })
}

/// Such as `×1.77`, `×0.004` or `×512`. Only equal numbers give `×1`.
pub fn ratio(value: u64, baseline: u64) -> Option<String> {
    let thousandths = (u128::from(value) * 1000 + u128::from(baseline / 2)).checked_div(baseline.into())?;
    Some(match thousandths {
        _ if value == baseline => "×1".into(),
        0 if value > 0 => "<×0.001".into(),
        0..100 => format!("×{}", decimal(thousandths, 3)),
        995..1005 => "≈×1".into(),
        100..100_000 => format!("×{}", decimal((thousandths + 5) / 10, 2)),
        _ => format!("×{}", grouped(((thousandths + 500) / 1000) as u64)),
    })
}

fn bytes(count: u128) -> String {
    const UNITS: [&str; 8] = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB", "ZiB"];
    let power = count.checked_ilog2().unwrap_or(0) / 10;
    let size = 1u128 << (10 * power);
    let hundredths = (count * 100 + size / 2) / size;
    // A size that is not round keeps its decimals, so that 3.999 GiB does not pass for 4 GiB.
    let number = match count * 100 % size {
        0 => decimal(hundredths, 2),
        _ => format!("{}.{:02}", hundredths / 100, hundredths % 100),
    };
    format!("{number} {}", UNITS[power as usize])
}

/// A number scaled by that many decimal places, without trailing zeros.
fn decimal(scaled: u128, places: u32) -> String {
    let unit = 10u128.pow(places);
    let text = format!("{}.{:0width$}", scaled / unit, scaled % unit, width = places as usize);
    text.trim_end_matches('0').trim_end_matches('.').into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_read_well() {
        let cases = [
            (85_017_493_504, Unit::Bytes, "79.18 GiB"),
            (4 << 30, Unit::Bytes, "4 GiB"),
            ((4 << 30) - 1, Unit::Bytes, "4.00 GiB"),
            (1536, Unit::Bytes, "1.5 KiB"),
            (0, Unit::Bytes, "0 B"),
            (u64::MAX, Unit::Bytes, "16.00 EiB"),
            (u64::MAX, Unit::Kibibytes, "16.00 ZiB"),
            (1980, Unit::Megahertz, "1980 MHz"),
            (134_217_728, Unit::Pixels, "134,217,728 pixels"),
            (0x10DE, Unit::Hex, "0x10de"),
        ];
        for (number, unit, expected) in cases {
            assert_eq!(quantity(number, unit), expected);
        }
    }

    #[test]
    fn ratios_never_hide_a_difference() {
        let cases =
            [(177, 100, "×1.77"), (1, 250, "×0.004"), (1, 1 << 40, "<×0.001"), (1001, 1000, "≈×1"), (512, 1, "×512")];
        for (value, baseline, expected) in cases {
            assert_eq!(ratio(value, baseline).unwrap(), expected);
        }
        assert_eq!(ratio(5, 0), None);
    }
}
