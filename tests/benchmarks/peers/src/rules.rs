//! What every engine computes. ../workloads/rules.hpp says the same in C++.

use std::slice;

pub const DT: f32 = 1.0 / 60.0;
pub const ARCHETYPES: usize = 1000;

macro_rules! components {
    ($($name:ident { $($field:ident: $type:ty),* })*) => {$(
        #[derive(Clone, Copy, Default, bevy_ecs::component::Component, flecs_ecs::macros::Component)]
        #[repr(C)]
        pub struct $name { $(pub $field: $type),* }
    )*};
}
components! {
    Position { x: f32, y: f32, z: f32 }
    Velocity { x: f32, y: f32, z: f32 }
    Position2d { x: f32, y: f32 }
    Velocity2d { x: f32, y: f32 }
    Timer { ticks: u32, seconds: f32, luck: u32 }
    Health { now: i32, most: i32, state: u32 }
    Damage { attack: i32, defence: i32 }
    Sprite { glyph: u32 }
    Weapon { cooldown: u32, range: u32 }
    Shot { fuse: u32 }
    Score { points: i32 }
}

/// Calls a macro with the names of the counters, of which each has five systems.
#[macro_export]
macro_rules! with_counters {
    ($each:ident) => {
        $each!(C0 C1 C2 C3 C4 C5 C6 C7 C8 C9 C10 C11 C12 C13 C14 C15 C16 C17 C18 C19)
    };
}
components! {
    C0 { n: f32 } C1 { n: f32 } C2 { n: f32 } C3 { n: f32 } C4 { n: f32 }
    C5 { n: f32 } C6 { n: f32 } C7 { n: f32 } C8 { n: f32 } C9 { n: f32 }
    C10 { n: f32 } C11 { n: f32 } C12 { n: f32 } C13 { n: f32 } C14 { n: f32 }
    C15 { n: f32 } C16 { n: f32 } C17 { n: f32 } C18 { n: f32 } C19 { n: f32 }
}

#[derive(bevy_ecs::resource::Resource)]
pub struct Canvas(pub Vec<u8>);

impl Default for Canvas {
    fn default() -> Self {
        Self(vec![0; 320 * 200])
    }
}

/// The parts of the nth entity.
pub struct Body(pub usize);

impl Body {
    pub fn position(&self) -> Position {
        Position {
            x: (self.0 % 320) as f32 - 160.0,
            y: (self.0 / 320 % 200) as f32 - 100.0,
            z: 0.0,
        }
    }
    pub fn velocity(&self) -> Velocity {
        let [x, y, z] = [7, 5, 3].map(|modulus| (self.0 % modulus) as f32 - 2.5);
        Velocity { x, y, z }
    }
    pub fn flat(&self) -> (Position2d, Velocity2d) {
        let (p, v) = (self.position(), self.velocity());
        (Position2d { x: p.x, y: p.y }, Velocity2d { x: v.x, y: v.y })
    }
    pub fn timer(&self) -> Timer {
        Timer {
            ticks: self.0 as u32 % 10,
            seconds: 0.0,
            luck: self.0 as u32 + 1,
        }
    }
    pub fn health(&self) -> Health {
        Health {
            now: 0,
            most: 20 + self.0 as i32 % 50,
            state: 0,
        }
    }
    pub fn damage(&self) -> Damage {
        Damage {
            attack: self.0 as i32 % 9,
            defence: self.0 as i32 % 5,
        }
    }
    pub fn moves(&self) -> bool {
        self.0 % 4 != 3
    }
    pub fn steers(&self) -> bool {
        self.0 % 4 < 2
    }
    pub fn fights(&self) -> bool {
        !self.0.is_multiple_of(4)
    }
    pub fn target(&self, count: usize) -> usize {
        shuffle(shuffle(self.0 as u32 + 1)) as usize % count
    }
}

pub fn shuffle(mut luck: u32) -> u32 {
    luck ^= luck << 13;
    luck ^= luck >> 17;
    luck ^ (luck << 5)
}

#[inline]
pub fn advance(position: &mut Position, velocity: &Velocity) {
    position.x += velocity.x * DT;
    position.y += velocity.y * DT;
    position.z += velocity.z * DT;
}

#[inline]
pub fn advance2d(position: &mut Position2d, velocity: &Velocity2d) {
    position.x += velocity.x * DT;
    position.y += velocity.y * DT;
}

#[inline]
pub fn count_time(timer: &mut Timer) {
    timer.ticks += 1;
    timer.seconds += DT;
}

#[inline]
pub fn steer(position: &Position, velocity: &mut Velocity, timer: &mut Timer) {
    if !timer.ticks.is_multiple_of(10) {
        return;
    }
    timer.luck = shuffle(timer.luck);
    let push = (timer.luck % 9) as f32;
    velocity.x = if position.x > position.y { -push } else { push };
    velocity.y = ((timer.luck >> 8) % 17) as f32 - 8.0;
}

#[inline]
pub fn live(health: &mut Health) {
    if health.now > 0 {
        health.state = 1;
    } else if health.state == 1 {
        health.state = 2;
    } else {
        (health.now, health.state) = (health.most, 0);
    }
}

#[inline]
pub fn hurt(health: &mut Health, damage: &Damage) {
    if health.now > 0 && damage.attack > damage.defence {
        health.now = (health.now - (damage.attack - damage.defence)).max(0);
    }
}

#[inline]
pub fn dress(sprite: &mut Sprite, health: &Health) {
    sprite.glyph = u32::from(b"_@x"[health.state.min(2) as usize]);
}

#[inline]
pub fn draw(canvas: &mut [u8], position: &Position, sprite: &Sprite) {
    let (x, y) = (position.x + 160.0, position.y + 100.0);
    if (0.0..320.0).contains(&x) && (0.0..200.0).contains(&y) {
        let cell = &mut canvas[y as usize * 320 + x as usize];
        *cell = (*cell).max(sprite.glyph as u8);
    }
}

/// The sum of a value's 32-bit words. The sums of a world's values, in any order, are its checksum.
pub fn sum_of<T: Copy>(value: &T) -> u64 {
    // SAFETY: each component above is made of 32-bit fields, and so has no padding.
    let words =
        unsafe { slice::from_raw_parts((value as *const T).cast::<u32>(), size_of::<T>() / 4) };
    words.iter().map(|&word| u64::from(word)).sum()
}

impl Canvas {
    pub fn sum(&self) -> u64 {
        self.0
            .as_chunks()
            .0
            .iter()
            .map(|&word| u64::from(u32::from_le_bytes(word)))
            .sum()
    }
}
