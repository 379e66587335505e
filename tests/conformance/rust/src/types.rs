use holm::prelude::*;

#[enumeration]
#[repr(i16)]
pub enum Mood {
    #[holm(name = "calm")]
    Calm,
    #[holm(name = "angry")]
    Angry = -3,
    #[holm(name = "asleep")]
    Asleep = 300,
}

#[derive(Field, Clone, Copy, Default)]
#[repr(C)]
pub struct Point {
    pub x: f32,
    pub y: f32,
}

#[derive(Field, Clone, Copy)]
#[repr(C)]
pub struct Label {
    pub weight: u8,
    pub name: Text,
}

impl Default for Label {
    fn default() -> Self {
        Self {
            weight: 9,
            name: Text::default(),
        }
    }
}

#[derive(Component, Clone, Copy)]
#[repr(C)]
pub struct Everything {
    pub flag: Bool,
    pub tiny: i8,
    pub small: i16,
    pub medium: i32,
    pub large: i64,
    pub byte: u8,
    pub word: u16,
    pub dword: u32,
    pub qword: u64,
    pub single: f32,
    pub wide: f64,
    pub mood: Mood,
    pub other: Entity,
    pub grid: [i32; 3],
    pub at: Point,
    pub corners: [Point; 2],
    pub text: Text,
    pub numbers: List<i32>,
    pub words: List<Text>,
    pub labels: List<Label>,
}

impl Default for Everything {
    fn default() -> Self {
        Self {
            flag: Bool::TRUE,
            tiny: -8,
            small: -16,
            medium: -32,
            large: -9_007_199_254_740_995,
            byte: 8,
            word: 16,
            dword: 32,
            qword: u64::MAX - 2,
            single: 0.5,
            wide: 0.1,
            mood: Mood::Angry,
            other: Entity::NULL,
            grid: [1, 2, 3],
            at: Point { x: 1.0, y: 2.0 },
            corners: Default::default(),
            text: "héllo".into(),
            numbers: [4, 5].into(),
            words: List::default(),
            labels: List::default(),
        }
    }
}

#[derive(Component, Clone, Copy)]
#[holm(attribute = "replicated")]
#[repr(C)]
pub struct Position {
    #[holm(attribute("unit", "m"))]
    pub x: f32,
    pub y: f32,
}

#[derive(Component, Clone, Copy)]
#[repr(C)]
pub struct Velocity {
    pub x: f32,
    pub y: f32,
}

#[derive(Component, Clone, Copy)]
#[repr(C)]
pub struct Boost {
    pub factor: f32,
}

impl Default for Boost {
    fn default() -> Self {
        Self { factor: 2.0 }
    }
}

#[derive(Component, Clone, Copy)]
pub struct Frozen;

#[derive(Component, Clone, Copy)]
#[holm(transient)]
#[repr(C)]
pub struct Scratch {
    pub value: u32,
}

#[derive(Resource, Clone, Copy)]
#[repr(C)]
pub struct Bank {
    pub coins: u32,
    pub open: Bool,
}

impl Default for Bank {
    fn default() -> Self {
        Self {
            coins: 10,
            open: Bool::TRUE,
        }
    }
}

// Variants in lower case need no other name.
#[enumeration]
#[repr(u8)]
pub enum Verb {
    spawn,
    despawn,
    add,
    remove,
    adopt,
    orphan,
    scene,
    look,
    ping,
    ask,
    pay,
    shut,
    post,
    fail,
    mail,
}

#[derive(Event, Clone, Copy)]
#[repr(C)]
pub struct Order {
    pub verb: Verb,
    pub coins: u32,
    pub entity: Entity,
    pub other: Entity,
}

#[derive(Event, Clone, Copy)]
#[repr(C)]
pub struct Ping {
    pub text: Text,
}

#[derive(Message, Clone, Copy)]
#[repr(C)]
pub struct Question {
    pub entity: Entity,
}

#[derive(Message, Clone, Copy)]
#[repr(C)]
pub struct Weight {
    pub x: f32,
    pub text: Text,
}

#[derive(Message, Clone, Copy)]
#[repr(C)]
pub struct Amount {
    pub coins: u32,
}

#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
pub struct Counter {
    pub value: u32,
    pub other: Entity,
    pub made: Text,
    pub copied: Text,
    pub later: Text,
}

#[derive(Event, Clone, Copy)]
#[repr(C)]
pub struct Pulse {
    pub amount: u32,
}

#[derive(Component, Clone, Copy)]
#[repr(C)]
pub struct Tile {
    pub value: u32,
    pub filler: [u64; 31],
}

#[derive(Event, Clone, Copy)]
#[repr(C)]
pub struct Poke {
    pub way: u8,
    pub entity: Entity,
    pub other: Entity,
}

#[derive(holm::Options, Clone, Copy)]
#[repr(C)]
pub struct Options {
    pub bodies: u32,
    pub greeting: Text,
    pub steps: List<f32>,
    pub fuses: Text,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            bodies: 3,
            greeting: "hello".into(),
            steps: List::default(),
            fuses: Text::default(),
        }
    }
}

#[enumeration]
#[repr(u8)]
pub enum Grade {
    #[holm(name = "plain")]
    Plain,
    #[holm(name = "fine", formerly = "good")]
    Fine,
}

#[derive(Component, Clone, Copy)]
#[holm(formerly = "Shield")]
#[repr(C)]
pub struct Armour {
    pub grade: Grade,
    #[holm(formerly = "power")]
    pub strength: i64,
    pub polish: f32,
}

impl Default for Armour {
    fn default() -> Self {
        Self {
            grade: Grade::Plain,
            strength: 0,
            polish: 1.5,
        }
    }
}

#[derive(Component, Clone, Copy)]
#[repr(C)]
pub struct Health {
    pub percent: u8,
    pub name: Text,
}

#[derive(Message, Clone, Copy)]
#[repr(C)]
pub struct OldHealth {
    pub name: Text,
    pub fraction: f32,
}

#[derive(Resource, Clone, Copy)]
#[repr(C)]
pub struct Score {
    pub points: u32,
}
