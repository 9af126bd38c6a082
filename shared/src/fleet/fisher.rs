//! Fisher's exact test, which stays honest for a handful of devices.

use super::Tally;

pub(super) struct Fisher {
    log_factorials: Vec<f64>,
}

impl Fisher {
    pub fn new(devices: usize) -> Self {
        let sums = (1..=devices).scan(0.0, |sum, n| {
            *sum += (n as f64).ln();
            Some(*sum)
        });
        Self { log_factorials: std::iter::once(0.0).chain(sums).collect() }
    }

    /// The natural logarithm of the chance that marks given at random put at least this many
    /// failing devices among those with a trait. The chance itself underflows for thousands.
    pub fn log_chance(&self, failing: Tally, working: Tally) -> f64 {
        let with = failing.with + working.with;
        let log_exactly = |hits: usize| {
            self.log_choose(failing.known, hits) + self.log_choose(working.known, with - hits)
                - self.log_choose(failing.known + working.known, with)
        };
        let first = log_exactly(failing.with);
        let relative = (failing.with..=with.min(failing.known)).map(|hits| (log_exactly(hits) - first).exp());
        first + relative.take_while(|&term| term > 1e-12).sum::<f64>().ln()
    }

    fn log_choose(&self, n: usize, k: usize) -> f64 {
        self.log_factorials[n] - self.log_factorials[k] - self.log_factorials[n - k]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chances_match_the_hypergeometric_tail() {
        let cases = [((1, 1), (0, 1), 1.0 / 2.0), ((3, 4), (1, 4), 17.0 / 70.0), ((5, 5), (0, 5), 1.0 / 252.0)];
        for (failing, working, expected) in cases {
            let tally = |(with, known)| Tally { with, known };
            let chance = Fisher::new(10).log_chance(tally(failing), tally(working)).exp();
            assert!((chance - expected).abs() < 1e-9, "{failing:?} {working:?}: {chance}");
        }
    }
}
