"""JSON Schema's keywords mean what the standard says."""

import json
import random
from decimal import Decimal
from fractions import Fraction

import pytest

from fixtures.content_game import problems


def refused(game, cases, **more):
    """`cases` has a schema and a value's text on each line. Returns the lines that are refused."""
    game.configure()
    fields = ", ".join(f'"f{line}": {schema}' for line, (schema, _) in enumerate(cases))
    game.write("schemas/things.schema.json", f'{json.dumps(more | {"x-": 0})[:-1]}, '
               f'"properties": {{{fields}}}}}')  # fmt: skip
    records = (f'{{"id": "{line}", "f{line}": {value}}}' for line, (_, value) in enumerate(cases))
    game.write("data/things.json", "[" + ",\n".join(records) + "]")
    found = game.holm("check", "--json", status=None).json()["problems"]
    assert [each for each in found if each["file"] != "data/things.json"] == []
    return [cases[each["line"] - 1] for each in found if each["severity"] == "error"]


def test_multiples_are_those_of_decimal_arithmetic(game):
    dice = random.Random(7)
    pairs = [("0.01", "19.99"), ("0.01", "19.995"), ("1e-20", "3e-21"), ("2", "4.5"), ("0.5", "0")]
    pairs += [("5", "5000000000"), ("1e-300", "1e300"), ("3", "1e300"), ("2.5", "-7.5")]
    for _ in range(150):
        step = Decimal(dice.randint(1, 999)).scaleb(dice.randint(-6, 2))
        times = Decimal(dice.randint(-99999, 99999)).scaleb(dice.choice([0, 0, -1, -2]))
        pairs.append((str(step), str(step * times)))
    forms = ['{"multipleOf": %s}', '{"anyOf": [{"type": "string"}, {"multipleOf": %s}]}']
    cases = {
        (form % step, value): Fraction(value) % Fraction(step) != 0
        for step, value in pairs
        for form in forms
    }
    cases[forms[0] % 2, str(2**63 + 1)] = True
    cases[forms[0] % 2, '"3"'] = False
    assert refused(game, list(cases)) == [case for case, is_wrong in cases.items() if is_wrong]


def test_a_ref_is_a_uri(game):
    number = {"type": "integer"}
    game.write("schemas/my parts.json", json.dumps({"n": {"$anchor": "far", **number}}))
    named = {
        "a b/c": number,
        "é": number,
        "100%": number,
        "": {"$defs": {"": number}},
        "new": {"$anchor": "price", **number},
        "old": {"$id": "#weight", **number},
        "own": {"$id": "own.json", "$defs": {"a b/c": {"$anchor": "price", "$ref": "#/$defs/n"},
                                             "n": number}},
    }  # fmt: skip
    site = "https://example.invalid/schemas/"
    links = ["#/$defs/a%20b~1c", "#/%24defs/%C3%A9", "#/$defs/100%25", "#/$defs/100%"]
    links += ["#/$defs//$defs/", "#price", "#weight", "own.json#price", "own.json#/$defs/n"]
    links += ["my%20parts.json#far", "my parts.json#/n", site + "my%20parts.json#/n"]
    links += [site + "things.schema.json#price"]
    cases = [(json.dumps({"$ref": link}), value) for link in links for value in ["1", '"one"']]
    more = {"$id": site + "things.schema.json", "$defs": named}
    assert refused(game, cases, **more) == cases[1::2]


@pytest.mark.parametrize(
    ("schema", "words"),
    [
        ({"multipleOf": 0}, "write a number above 0"),
        ({"$ref": "#prise", "$defs": {"a": {"$anchor": "price"}}}, 'did you mean "price"?'),
        ({"$ref": "#price", "default": {"$anchor": "price"}}, 'no anchor "price"'),
        ({"$ref": "%2e%2e/game.toml"}, "nothing is fetched"),
        ({"$ref": "shops.schema.json%00"}, "no file"),
        ({"$ref": "#self", "$anchor": "self"}, "the schema holds itself"),
    ],
)
def test_a_wrong_step_or_link_is_named(game, schema, words):
    game.configure()
    game.write("schemas/shops.schema.json", json.dumps({"properties": {"x": schema}}))
    [found] = problems(game)
    assert words in found


def test_a_keyword_applies_to_its_own_type_and_implies_none(game):
    values = ["1", '"2"', "[3]", '{"a": 4}', "true", "null"]
    number, string, array, table = values[:4]
    text = '{"type": "string"}'
    refusals = {
        '"minimum": 5': [number],
        '"minLength": 5': [string],
        '"pattern": "x"': [string],
        '"minItems": 5': [array],
        f'"items": {text}': [array],
        f'"prefixItems": [{text}]': [array],
        '"required": ["b"]': [table],
        f'"properties": {{"a": {text}}}': [table],
        f'"additionalProperties": {text}': [table],
        f'"items": {text}, "properties": {{"a": {text}}}': [array, table],
        f'"items": {text}, "additionalProperties": {{"type": "integer"}}': [array],
        f'"items": {text}, "type": ["array", "object"]': [number, string, array, "true", "null"],
    }
    cases = [(f"{{{schema}}}", value) for schema in refusals for value in values]
    assert refused(game, cases) == [
        (f"{{{schema}}}", value) for schema, wrong in refusals.items() for value in wrong
    ]


def test_code_keeps_the_layout_that_a_keyword_suggests_and_what_does_not_fit_is_named(game):
    fields = {
        "size": {"properties": {"x": {"type": "integer"}}},
        "tags": {"items": {"type": "string"}},
    }
    game.configure()
    game.write("schemas/things.schema.json", json.dumps({"properties": fields}))
    records = [
        {"id": "a", "size": {"x": 2}, "tags": ["t"]},
        {"id": "b", "size": [1], "tags": {"t": 1}},
    ]
    game.write("data/things.json", json.dumps(records))
    running = game.start("--paused")
    assert running.holm("query", "--json", "Things").json()["resources"] == {
        "content.Things": {"records": [records[0], {"id": "b", "size": {"x": 0}, "tags": []}]}
    }
    assert running.stop().errors.count("which code reads as empty") == 2
