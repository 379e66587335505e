use deps::content::{
    Apply, Effect, EffectField, Items, NumberAnswer, Professions, Provide, Provision, Question,
    Recipes, RecipesRecord, SkillWord, Sources, TrainEffect, test,
};
use deps::input::Input;
use deps::land::{Tell, Whereabouts};
use deps::player::Joined;
use deps::transform::Transform;
use holm::prelude::*;

const REACH: f32 = 2.5;
const SPENT_SIZE: f32 = 0.35;

/// Something to gather from. It is a record of `sources`.
#[derive(Component, Clone, Copy, Default)]
#[repr(C)]
struct Source {
    id: Text,
    /// Seconds until it has grown again.
    spent: f32,
}

#[derive(Field, Clone, Copy, Default)]
#[repr(C)]
struct Skill {
    id: Text,
    name: Text,
    points: i64,
}

#[derive(Component, Clone, Copy, Default)]
#[holm(attribute("replicated", "owner"))]
#[repr(C)]
struct Worker {
    skills: List<Skill>,
    /// What the player could do where they stand, or "".
    task: Text,
    progress: f32,
}

#[system]
fn welcome(joined: &Joined, known: Query<&Worker>, mut commands: Commands) {
    if !known.contains(joined.entity) {
        commands.add(joined.entity, Worker::default());
    }
}

#[system(rate = 20, per_player)]
fn gather(
    ctx: &Context,
    mut players: Query<(&Input, &Transform, &mut Worker)>,
    mut sources: Query<(&Transform, &mut Source)>,
    kinds: Res<Sources>,
    test: Ask<test>,
    mut apply: Writer<Apply>,
) {
    let player = ctx.player();
    let Some((input, place, worker)) = players.get_mut(player) else {
        return;
    };
    let [x, _, z] = place.position;
    let near = sources
        .iter_mut()
        .filter(|(its, source)| {
            source.spent <= 0.0 && (its.position[0] - x).hypot(its.position[2] - z) < REACH
        })
        .find_map(|(_, source)| Some((kinds.records.find_id(source.id)?, source)));
    let Some((kind, source)) = near else {
        (worker.task, worker.progress) = (Text::default(), 0.0);
        return;
    };

    let is_able = test
        .one(Question {
            player,
            condition: kind.condition,
        })
        .is_ok_and(|verdict| *verdict.holds);
    worker.task = if is_able { kind.text } else { kind.hint };
    let is_working = is_able && *input.actions.named("interact").held;
    worker.progress = if is_working {
        worker.progress + ctx.dt() / kind.seconds as f32
    } else {
        0.0
    };
    if worker.progress >= 1.0 {
        (worker.progress, source.spent) = (0.0, kind.regrowth as f32);
        apply.send(Apply {
            player,
            effects: kind.effects,
            ..Default::default()
        });
    }
}

#[system(rate = 5)]
fn regrow(ctx: &Context, mut sources: Query<(&mut Source, &mut Transform)>) {
    for (source, place) in &mut sources {
        if source.spent > 0.0 {
            source.spent -= ctx.dt();
            place.scale = [if source.spent > 0.0 { SPENT_SIZE } else { 1.0 }; 3];
        }
    }
}

fn provision(recipe: &RecipesRecord, items: &Items) -> Provision {
    let mut conditions = vec![format!("place == '{}'", recipe.place.id)];
    let (mut parts, mut effects) = (Vec::new(), Vec::new());
    for part in recipe.needs.iter() {
        let name = items
            .records
            .get(part.index as usize)
            .unwrap_or_default()
            .name;
        parts.push(format!("{} {name}", part.value));
        conditions.push(format!("count('{}') >= {}", part.name, part.value));
        let fields = vec![
            EffectField {
                name: "item".into(),
                text: part.name,
                number: 0.0,
            },
            EffectField {
                name: "count".into(),
                text: Text::default(),
                number: part.value as f64,
            },
        ];
        effects.push(Effect {
            kind: "take_item".into(),
            fields: fields.into(),
        });
    }
    if !recipe.condition.is_empty() {
        conditions.push(format!("({})", recipe.condition));
    }
    Provision {
        id: format!("craft-{}", recipe.id).into(),
        text: format!("{} ({})", recipe.text, parts.join(", ")).into(),
        condition: conditions.join(" && ").into(),
        effects: effects.into_iter().chain(recipe.effects.iter()).collect(),
    }
}

#[system(rate = 5, per_player)]
fn list_recipes(
    ctx: &Context,
    players: Query<&Whereabouts>,
    recipes: Res<Recipes>,
    items: Res<Items>,
    mut provide: Writer<Provide>,
) {
    let player = ctx.player();
    let Some(whereabouts) = players.get(player) else {
        return;
    };
    let here = recipes
        .records
        .iter()
        .filter(|recipe| recipe.place.id == whereabouts.place);
    let actions = here.map(|recipe| provision(&recipe, &items)).collect();
    provide.send(Provide {
        player,
        source: "recipes".into(),
        group: "here".into(),
        actions,
        order: 100,
    });
}

#[system(manual)]
fn train(
    effect: &TrainEffect,
    ctx: &Context,
    mut workers: Query<&mut Worker>,
    professions: Res<Professions>,
    mut tell: Writer<Tell>,
) {
    let Some(worker) = workers.get_mut(effect.player) else {
        ctx.refuse("there is nobody to train")
    };
    let id = effect.profession.id;
    let name = professions.records.find_id(id).unwrap_or_default().name;
    if worker.skills.find_id(id).is_none() {
        worker.skills.push(Skill {
            id,
            name,
            points: 0,
        });
        tell.send(Tell {
            player: effect.player,
            text: format!("You take up {name}.").into(),
        });
    }
    worker.skills.edit(|skills| {
        skills
            .iter_mut()
            .filter(|skill| skill.id == id)
            .for_each(|skill| skill.points += 1);
    });
}

#[system(manual)]
fn skill(word: &SkillWord, workers: Query<&Worker>) -> NumberAnswer {
    let skill = workers
        .get(word.player)
        .and_then(|worker| worker.skills.find_id(word.profession.id));
    NumberAnswer {
        value: skill.map_or(0.0, |skill| skill.points as f64),
    }
}

holm::main!();
