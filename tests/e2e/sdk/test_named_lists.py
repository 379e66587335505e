"""An element that is read by a name which its list lacks, such as a misspelt action."""

import pytest

PACKAGES = {
    "cpp": {
        "reader.cpp": """
            #include <deps/input.hpp>
            #include <holm/holm.hpp>

            HOLM_PLUGIN(plugin) {
              plugin.system("read", [](holm::Query<const deps::input::Input> inputs) {
                inputs.each([](const deps::input::Input& input) {
                  for (const char* name : {"jump", "jmup", "teleport"}) {
                    if (input.actions[name].held || input.actions.find("absent")) throw 1;
                  }
                });
              });
            }
        """
    },
    "rust": {
        "Cargo.toml": """
            [package]
            name = "reader"
            version = "0.1.0"
            edition = "2024"

            [dependencies]
            holm = "0.1"
            deps = "0.0.0"

            [workspace]
        """,
        "src/main.rs": """
            use holm::prelude::*;

            #[system]
            fn read(inputs: Query<&deps::input::Input>) {
                for input in &inputs {
                    for name in ["jump", "jmup", "teleport"] {
                        assert!(input.actions.named(name).value == 0.0);
                    }
                    assert!(input.actions.find("absent").is_none());
                }
            }

            holm::main!();
        """,
    },
    "python": {
        "plugin.py": """
            import holm
            from deps.input import Input

            @holm.system(reads=[Input])
            def read(ctx: holm.Context) -> None:
                for inputs in ctx.query(Input):
                    for actions in inputs["actions"]:
                        for name in ("jump", "jmup", "teleport"):
                            assert actions[name].value == 0
                        assert actions.find("absent") is None
        """
    },
}


@pytest.mark.parametrize("language", PACKAGES)
def test_it_is_named_once_with_the_nearest_name(game, language):
    game.add_package("reader", PACKAGES[language], deps=["input"])
    game.configure()
    start = "[reader] the list has no"
    assert game.holm("run", "--ticks", 5).output.splitlines() == [
        f'{start} "jmup", so it reads as the default; did you mean "jump"?',
        f'{start} "teleport", so it reads as the default; use find() for one that may be absent',
    ]
