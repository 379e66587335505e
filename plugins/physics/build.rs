//! Links Holm's libs/gltf, from the folder that `holm` names.

fn main() {
    let folder = std::env::var("HOLM_ARCHIVES").expect("`holm build` sets HOLM_ARCHIVES");
    println!("cargo::rerun-if-env-changed=HOLM_ARCHIVES");
    println!("cargo::rerun-if-changed={folder}/libholm_gltf.a");
    println!("cargo::rustc-link-search=native={folder}");
    for library in ["static=holm_gltf", "draco", "meshoptimizer", "absl_strings", "stdc++"] {
        println!("cargo::rustc-link-lib={library}");
    }
}
