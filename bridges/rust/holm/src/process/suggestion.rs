/// `; did you mean "physics"?` for the nearest of `known`, or nothing if none is near.
pub fn suggestion<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    let distance = |name: &str| {
        let unqualified = name.split_once('.').map_or(name, |(_, unqualified)| unqualified);
        let to = |name: &str| strsim::osa_distance(&typed.to_lowercase(), &name.to_lowercase());
        to(name).min(to(unqualified))
    };
    known
        .filter(|name| !name.is_empty() && typed.len() <= 256)
        .min_by_key(|name| distance(name))
        .filter(|name| distance(name) <= (typed.len() / 3).clamp(1, 3))
        .map_or(String::new(), |name| format!("; did you mean {name:?}?"))
}
