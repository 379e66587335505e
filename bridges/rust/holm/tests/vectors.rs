//! The values in proto/holm/layout/vectors.json, which every SDK must give.

use holm::detail::SpawnIds;
use holm::{Entity, Random};
use tinyjson::JsonValue;

fn cases(kind: &str) -> Vec<JsonValue> {
    let all: JsonValue =
        include_str!("../../../../proto/holm/layout/vectors.json").parse().unwrap();
    let cases = list(&all[kind]).to_vec();
    assert!(!cases.is_empty());
    cases
}

fn list(value: &JsonValue) -> &[JsonValue] {
    value.get::<Vec<_>>().unwrap()
}

fn hex(value: &JsonValue) -> u64 {
    u64::from_str_radix(value.get::<String>().unwrap(), 16).unwrap()
}

fn number(value: &JsonValue) -> f64 {
    *value.get().unwrap()
}

#[test]
fn random_numbers() {
    for case in cases("random") {
        let random = Random::new(hex(&case["state"]));
        for next in list(&case["next"]) {
            assert_eq!(random.next(), hex(next));
        }
        assert_eq!(random.unit(), number(&case["then_unit"]));
        assert_eq!(f64::from(random.unit_float()), number(&case["then_unit_float"]));
        assert_eq!(random.below(number(&case["bound"]) as u32), number(&case["then_below"]) as u32);
    }
}

#[test]
fn forks() {
    for case in cases("fork") {
        let random = Random::new(hex(&case["state"]));
        assert_eq!(random.fork(hex(&case["key"])).next(), hex(&case["next"]));
        let entity = Entity::from_id(hex(&case["key"]));
        assert_eq!(random.forks().fork(entity).next(), hex(&case["next"]));
    }
}

#[test]
fn spawned_ids() {
    for case in cases("spawn") {
        let free: Vec<_> = list(&case["free"]).iter().map(hex).map(Entity::from_id).collect();
        let [slots, lane, lanes, nth] =
            ["slots", "lane", "lanes", "nth"].map(|key| number(&case[key]) as u32);
        assert_eq!(
            SpawnIds { free: &free, slots, lane, lanes }.nth(nth as usize).id(),
            hex(&case["entity"])
        );
    }
}
