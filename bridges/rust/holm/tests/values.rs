//! Values, apart from any game.

use holm::prelude::*;
use holm::{Decimal, Random};

fn fraction(number: impl Into<Decimal>) -> (u64, u64) {
    let period = number.into().fraction().unwrap();
    (period.numerator, period.denominator)
}

#[test]
fn a_number_stands_for_the_fraction_that_rounds_to_it() {
    assert_eq!(
        [fraction(0.1 + 0.2), fraction(29.97), fraction(60)],
        [(3, 10), (2997, 100), (60, 1)]
    );
    assert_eq!([fraction(1e-6), fraction(1e9)], [(1, 1_000_000), (1_000_000_000, 1)]);
    let random = Random::new(7);
    for _ in 0..10_000 {
        let [above, below] = [(); 2].map(|()| random.below(1000) + 1);
        for (top, bottom) in
            [fraction(f64::from(above) / f64::from(below)), fraction(above as f32 / below as f32)]
        {
            assert_eq!(top * u64::from(below), bottom * u64::from(above), "{above}/{below}");
        }
    }
    for invalid in [0.0, -1.0, 2e9, f64::NAN, f64::INFINITY] {
        assert!(Decimal::from(invalid).fraction().is_err());
    }
}

#[enumeration]
#[repr(i8)]
enum Tide {
    Low = -2,
    Rising,
    #[default]
    High = 5,
}

#[test]
fn an_enumeration_counts_as_an_enum_does_and_holds_any_number() {
    assert_eq!([Tide::Low, Tide::Rising, Tide::default()].map(|tide| tide.0), [-2, -1, 5]);
    assert_eq!(format!("{:?}", [Tide::High, Tide(9)]), "[High, Tide(9)]");
}

#[test]
fn any_byte_but_zero_is_true() {
    for byte in 0..=255 {
        let mut flag: Bool = holm::detail::value_of(&[byte], &[]);
        assert_eq!(flag, Bool::from(byte != 0));
        *flag ^= true;
        assert_eq!(*flag, byte == 0);
    }
}

#[test]
fn no_handle_leads_outside_the_heaps() {
    let random = Random::new(3);
    for _ in 0..20 {
        let text: Text = holm::detail::value_of(&(random.next() | 1 << 32).to_le_bytes(), &[]);
        assert!(std::panic::catch_unwind(|| text.to_string()).is_err());
    }
}

#[test]
fn a_threads_text_ends_with_it() {
    let make = || {
        let words: List<Text> = ["é", "", "b"].map(Text::from).into();
        assert_eq!(format!("{words:?}"), r#"["é", "", "b"]"#);
        words
    };
    let words = std::thread::spawn(make).join().unwrap();
    assert!(std::panic::catch_unwind(|| words.to_vec()).is_err());
}
