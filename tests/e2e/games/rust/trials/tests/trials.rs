use deps::trials::*;
use holm::prelude::*;
use holm::testing::TestGame;

fn with_numbers(count: u32) -> TestGame {
    let mut game = TestGame::new(&["write_log"]);
    game.call::<populate>(Count { count }).unwrap();
    game
}

fn numbers(game: &mut TestGame) -> Vec<u32> {
    let all = game.entities::<Number>();
    all.into_iter().map(|entity| game.get::<Number>(entity).unwrap().value).collect()
}

#[test]
fn control_flows_through_a_rewritten_loop_as_through_any() {
    let mut game = with_numbers(14);
    for count in 0..16 {
        let plain = game.call::<walk_as_a_vector>(Count { count }).unwrap();
        assert_eq!(game.call::<walk>(Count { count }).unwrap(), plain);
    }
}

#[test]
fn every_way_of_iterating_visits_each_row_once() {
    let random = holm::Random::new(1);
    let mut game = with_numbers(0);
    let (mut rows, mut sum) = (0, 0);
    // The last fills many chunks, and more than one record.
    for count in [0, 1, 2, random.below(100), random.below(5000), 300_001] {
        game.call::<populate>(Count { count }).unwrap();
        game.call::<add_in_every_way>(()).unwrap();
        rows += u64::from(count);
        sum += (0..u64::from(count)).sum::<u64>() + 1111 * rows;
        assert_eq!(game.call::<total>(()).unwrap().text, sum.to_string());
    }
}

#[test]
fn two_entities_are_borrowed_at_once_only_if_they_differ() {
    let mut game = with_numbers(2);
    let [first, second] = game.entities::<Number>()[..] else { panic!() };
    game.call::<exchange>(Pair { both: [first, second] }).unwrap();
    assert_eq!(numbers(&mut game), [1, 0]);
    game.call::<exchange>(Pair { both: [first, first] }).unwrap_err();
    game.despawn(second);
    game.call::<exchange>(Pair { both: [first, second] }).unwrap_err();
}

#[test]
fn a_system_can_ask_its_own_plugin_about_what_it_writes() {
    let mut game = with_numbers(2);
    assert_eq!(game.call::<count_up>(()).unwrap().text, r#"["2", "4"]"#);
    assert_eq!(numbers(&mut game), [2, 3]);
}

#[test]
fn reads_and_writes_open_the_context_and_let_commands_replace() {
    let mut game = with_numbers(0);
    let entity = game.spawn(Number { value: 21 });
    game.call::<double>(Target { entity }).unwrap();
    game.call::<overwrite>(()).unwrap();
    assert_eq!((numbers(&mut game), game.resource::<Tally>().sum), (vec![142], 21));
    game.remove::<Number>(entity);
    assert_eq!(game.call::<double>(Target { entity }).unwrap_err().0, "no number");
}

#[test]
#[should_panic(expected = "no parameter reaches it")]
fn the_context_is_no_second_way_to_a_query() {
    let mut game = with_numbers(0);
    let entity = game.spawn(Number { value: 1 });
    game.call::<go_round>(Target { entity }).ok();
}

fn item(weight: u8, name: &str) -> Item {
    Item { weight, name: name.into() }
}

fn rummaged(how: &str) -> (TestGame, Entity, Text) {
    let mut game = with_numbers(0);
    let items = [item(1, "rope"), item(2, "épée")].into();
    let sack = game.spawn(Sack { wealth: u64::MAX, items, ..Sack::default() });
    let found = game.call::<rummage>(Words { text: how.into() }).unwrap().text;
    (game, sack, found)
}

#[test]
fn untyped_values_read_and_write_every_kind() {
    let (mut game, owner, found) = rummaged("");
    assert_eq!(found, "épée false");
    let items = [item(2, "épée"), item(1, "rope")].into();
    let wanted = Sack { open: Bool::TRUE, owner, limits: [0, -128], wealth: u64::MAX - 1, items };
    assert_eq!(game.get(owner), Some(wanted));
}

#[test]
fn untyped_values_refuse_what_does_not_fit() {
    for (how, complaint) in [
        ("too large", "128 does not fit in the kind I8"),
        ("wrong kind", "of the kind U64, not a holm::"),
        ("in a list", "this value is read-only"),
        ("misspelt", "did you mean \"wealth\"?"),
    ] {
        let panic = std::panic::catch_unwind(|| drop(rummaged(how))).unwrap_err();
        let message = panic.downcast_ref::<String>().unwrap();
        assert!(message.contains(complaint), "{message}");
    }
}
