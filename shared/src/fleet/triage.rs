//! Ranks the traits that failing devices have and working ones lack.

use super::attributes::{self, Attribute};
use super::fisher::Fisher;
use crate::display::counted;
use crate::order;
use crate::report::DeviceRef;

/// The chance below which a split counts as more than luck.
const SIGNIFICANT: f64 = 0.05;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ranking {
    /// The best separation first.
    pub clues: Vec<Clue>,
    /// How far the ranking can be trusted, in a sentence or two.
    pub caveat: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clue {
    /// Such as `Lacks cl_khr_fp16` or `Global memory is at most 2 GiB`.
    pub text: String,
    /// The extension or feature that it is about, for a link to its documentation.
    pub extension: Option<String>,
    pub failing: Tally,
    pub working: Tally,
    pub strength: Strength,
    log_chance: f64,
}

/// How many devices have a trait, of those whose reports say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub with: usize,
    pub known: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Strength {
    /// Random marks would give such a split at least one time in twenty.
    CouldBeChance,
    /// Unlikely for one trait, but not among as many as were tried.
    Suggestive,
    /// Unlikely even so.
    Strong,
}

impl Strength {
    pub fn words(self) -> &'static str {
        match self {
            Self::CouldBeChance => "could be chance",
            Self::Suggestive => "suggestive",
            Self::Strong => "strong",
        }
    }
}

pub fn rank(failing: &[DeviceRef], working: &[DeviceRef]) -> Ranking {
    if failing.is_empty() || working.is_empty() {
        return Ranking { clues: Vec::new(), caveat: "Mark at least one device that fails and one that works.".into() };
    }
    let devices = [failing, working].concat();
    let judge = Judge { failing: failing.len(), fisher: Fisher::new(devices.len()) };
    let mut clues = Vec::new();
    attributes::each(&devices, &mut |attribute| clues.extend(judge.best_clue(attribute)));
    let tried = clues.len() as f64;
    for clue in &mut clues {
        clue.strength = match clue.log_chance.exp() {
            chance if chance * tried < SIGNIFICANT => Strength::Strong,
            chance if chance < SIGNIFICANT - 1e-9 => Strength::Suggestive,
            _ => Strength::CouldBeChance,
        };
    }
    // Stable, so that among equals the more telling attribute stays first.
    let clues = order::sorted_by(clues, |a, b| a.log_chance.total_cmp(&b.log_chance));
    Ranking { caveat: caveat(&clues, failing.len(), working.len()), clues }
}

struct Judge {
    /// The failing devices come first.
    failing: usize,
    fisher: Fisher,
}

/// A count among the failing devices, and one among the working.
type Counts = [usize; 2];

impl Judge {
    /// The trait of that attribute that best marks out the failing devices.
    fn best_clue(&self, attribute: Attribute) -> Option<Clue> {
        let mut best: Option<Clue> = None;
        let mut offer = |with: Counts, known: Counts, text: &dyn Fn() -> String| {
            let [failing, working] = [0, 1].map(|group| Tally { with: with[group], known: known[group] });
            if failing.with * working.known <= working.with * failing.known {
                return;
            }
            let log_chance = self.fisher.log_chance(failing, working);
            if best.as_ref().is_none_or(|best| log_chance < best.log_chance) {
                let strength = Strength::CouldBeChance;
                best = Some(Clue { text: text(), extension: None, failing, working, strength, log_chance });
            }
        };
        match attribute {
            Attribute::Binary { phrases, name, has } => {
                let (counts, known) = self.count(&has);
                counts.into_iter().for_each(|(&has, with)| offer(with, known, &|| phrases[usize::from(!has)].clone()));
                return best.map(|clue| Clue { extension: name, ..clue });
            }
            Attribute::Category { label, values } => {
                let (counts, known) = self.count(&values);
                counts.into_iter().for_each(|(value, with)| offer(with, known, &|| format!("{label} is {value}")));
            }
            Attribute::Ordered { label, values } => {
                let (counts, known) = self.count(&values);
                let mut below = [0, 0];
                for ((_, words), with) in counts {
                    offer([known[0] - below[0], known[1] - below[1]], known, &|| {
                        format!("{label} is at least {words}")
                    });
                    below = [below[0] + with[0], below[1] + with[1]];
                    offer(below, known, &|| format!("{label} is at most {words}"));
                }
            }
        }
        best
    }

    /// The counts for each value, in order, and the counts of devices that have any.
    fn count<'v, T: Ord>(&self, values: &'v [Option<T>]) -> (Vec<(&'v T, Counts)>, Counts) {
        let (mut counts, mut known) = (Vec::<(&T, Counts)>::new(), [0, 0]);
        for index in order::indices(values.len(), &|a, b| values[a].cmp(&values[b])) {
            let Some(value) = &values[index] else { continue };
            let group = usize::from(index >= self.failing);
            match counts.last_mut() {
                Some((last, counts)) if *last == value => counts[group] += 1,
                _ => counts.push((value, [1 - group, group])),
            }
            known[group] += 1;
        }
        (counts, known)
    }
}

fn caveat(clues: &[Clue], failing: usize, working: usize) -> String {
    let Some(best) = clues.first() else {
        return "Nothing that these reports record separates the two groups. The cause may lie outside OpenCL.".into();
    };
    let sample = format!("{failing} failing and {}", counted(working, "working device"));
    let trust = match best.strength {
        Strength::CouldBeChance => format!("With only {sample}, any of these could be chance; mark more devices."),
        Strength::Suggestive => format!("With {sample} and so many traits tried, even the best may be chance."),
        Strength::Strong => {
            format!("With {sample}, the best is unlikely to be chance, though it need not be the cause.")
        }
    };
    match clues.iter().take_while(|clue| (clue.failing, clue.working) == (best.failing, best.working)).count() {
        1 => trust,
        tied => format!("{trust} The first {tied} separate the groups equally well."),
    }
}
