//! Why an entity cannot be simulated. Each cause ends the sentence "... is left out of physics while".

use super::frame::Frame;
use super::node::Node;
use crate::geometry::shapes::Form;

/// Past this, a float cannot tell a step from none.
const LARGEST: f32 = 1e7;

/// As C's `%g` writes a large number.
fn number_text(number: f32) -> String {
    let text = format!("{number:e}").to_lowercase();
    match text.split_once('e') {
        Some((digits, exponent)) => format!("{digits}e+{exponent:0>2}"),
        None => text,
    }
}

pub fn check_numbers(fields: &[(&str, &[f32])]) -> Result<(), String> {
    for (field, numbers) in fields {
        if let Some(&bad) = numbers.iter().find(|number| number.is_nan() || number.abs() > LARGEST)
        {
            let text = number_text(bad);
            return Err(format!("its {field} has {text}; it takes numbers from -1e7 to 1e7"));
        }
    }
    Ok(())
}

pub fn check_node(node: &Node, world: &Frame) -> Result<(), String> {
    check_numbers(&[
        ("Transform.position", &node.place.position),
        ("Transform.rotation", &node.place.rotation),
        ("Transform.scale", &node.place.scale),
        ("Global.position", &world.pose.translation.to_array()),
        ("Global.rotation", &world.pose.rotation.to_array()),
        ("Global.scale", &world.scale.to_array()),
    ])?;
    if world.scale.abs().min_element() == 0.0 {
        return Err("its scale, or that of an ancestor, has a 0".into());
    }
    if let Some(character) = &node.character {
        return check_numbers(&[
            ("Character.velocity", &character.velocity),
            ("Character.radius", &[character.radius]),
            ("Character.height", &[character.height]),
            ("Character.step_height", &[character.step_height]),
            ("Character.steepest", &[character.steepest]),
            ("Character.gravity_scale", &[character.gravity_scale]),
        ]);
    }
    if let Some(collider) = &node.collider {
        check_numbers(&[
            ("Collider.size", &collider.size),
            ("Collider.offset", &collider.offset),
            ("Collider.friction", &[collider.friction]),
            ("Collider.bounce", &[collider.bounce]),
        ])?;
        if let Form::Unusable(cause) = &collider.form {
            return Err(cause.clone());
        }
    }
    let Some(body) = &node.body else { return Ok(()) };
    check_numbers(&[
        ("Body.velocity", &body.velocity),
        ("Body.spin", &body.spin),
        ("Body.mass", &[body.mass]),
        ("Body.gravity_scale", &[body.gravity_scale]),
        ("Body.damping", &[body.damping]),
    ])
}
