//! Generates the protocol's messages from Holm's .proto files.

fn main() -> std::io::Result<()> {
    let root = "proto"; // A link, which `cargo package` follows.
    println!("cargo::rerun-if-changed={root}/holm/v1");
    let files = ["plugin", "control", "game"].map(|name| format!("{root}/holm/v1/{name}.proto"));
    prost_build::Config::new()
        // The comments draw diagrams, which rustdoc would take for tests.
        .disable_comments(["."])
        .compile_protos(&files, &[root])
}
