#[allow(dead_code)]
mod types;

use holm::prelude::*;
use types::{Amount, Ping};

#[system(manual)]
fn twice(amount: &Amount) -> Amount {
    Amount {
        coins: 2 * amount.coins,
    }
}

#[system(stage = "cleanup")]
fn hear(pings: Reader<Ping>) {
    for ping in &pings {
        println!("{}", ping.text);
    }
}

holm::main!();
