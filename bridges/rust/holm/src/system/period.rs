//! Turns a rate or a number of seconds into the fraction that was meant.

use crate::v1::Period;

const MAX_TERM: f64 = 1e9;

/// A number as it was written. It stands for the simplest fraction that rounds to it.
#[derive(Clone, Copy, Debug)]
pub struct Decimal {
    value: f64,
    precision: f64,
}

impl From<f64> for Decimal {
    fn from(value: f64) -> Self {
        // Wide enough for the rounding of a sum or two, as in 0.1 + 0.2.
        Self { value, precision: 4.0 * f64::EPSILON }
    }
}

impl From<f32> for Decimal {
    fn from(value: f32) -> Self {
        Self { value: value.into(), precision: f32::EPSILON.into() }
    }
}

impl From<i32> for Decimal {
    fn from(value: i32) -> Self {
        f64::from(value).into()
    }
}

impl From<u32> for Decimal {
    fn from(value: u32) -> Self {
        f64::from(value).into()
    }
}

impl Decimal {
    /// The first convergent of its continued fraction that is within rounding of it, or failing
    /// that the last whose terms are at most `MAX_TERM`.
    #[doc(hidden)]
    pub fn fraction(self) -> Result<Period, String> {
        if !(1e-6..=MAX_TERM).contains(&self.value) {
            return Err(format!(
                "{} is out of range; give from 0.000001 to 1000000000",
                self.value
            ));
        }
        // Euclid's algorithm, on a ratio of integers that is exactly the value.
        const SCALE: u128 = 1 << 80;
        let (mut dividend, mut divisor) = ((self.value * SCALE as f64) as u128, SCALE);
        let (mut before, mut best) = ((0, 1), (1, 0));
        while let Some(whole) = dividend.checked_div(divisor) {
            let next = (whole * best.0 + before.0, whole * best.1 + before.1);
            if next.0.max(next.1) > MAX_TERM as u128 {
                break;
            }
            (before, best) = (best, next);
            if (next.0 as f64 / next.1 as f64 - self.value).abs() <= self.value * self.precision {
                break;
            }
            (dividend, divisor) = (divisor, dividend % divisor);
        }
        Ok(Period { numerator: best.0 as u64, denominator: best.1 as u64 })
    }
}
