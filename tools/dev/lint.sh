# shellcheck shell=bash disable=SC2154
# The part of ./dev that formats and lints. Each function works on those of `chosen` that are in its
# language, and sets up nothing if there is none.

chosen=()
files=()
node_tools=tools/editor/node_modules/.bin

# The files that git knows or would add, among the given files and folders, or else all of them.
choose() {
  need_program git
  local path
  for path in "$@"; do
    [[ -e $path ]] && continue
    echo "dev: no file $path in $PWD" >&2
    exit 2
  done
  while IFS= read -r -d '' path; do
    if [[ -f $path ]]; then chosen+=("$path"); fi
  done < <(git ls-files -z --cached --others --exclude-standard -- "$@")
}

# Prints the commit since which a change counts as this one, and fails if there is none.
lint_base() {
  local base
  if [[ ${HOLM_LINT_BASE:-} ]]; then
    git rev-parse --verify "$HOLM_LINT_BASE^{commit}"
  elif base=$(git merge-base HEAD '@{upstream}' 2>/dev/null) && [[ $base != $(git rev-parse HEAD) ]]; then
    echo "$base"
  else
    git rev-parse --verify --quiet 'HEAD^'
  fi
}

# Those of `chosen` that clang-tidy is to see. It takes longer than all other linters together.
chosen_for_tidy=()

choose_for_lint() {
  local base
  if [[ $* == --all ]]; then choose; else choose "$@"; fi
  chosen_for_tidy=("${chosen[@]}")
  if (($# == 0)) && base=$(lint_base) && git diff --quiet "$base" -- .clang-tidy; then
    echo "dev: clang-tidy gets what has changed since ${base:0:12}"
    # A file that has only moved is left out.
    readarray -d '' chosen_for_tidy < <(
      git diff -z --name-only --find-renames=100% --diff-filter=AM "$base"
      git ls-files -z --others --exclude-standard
    )
  fi
}

# Leaves in `files` the chosen ones that match a regular expression, and fails if there is none.
pick() {
  local path
  files=()
  for path in "${chosen[@]}"; do
    if [[ $path =~ $1 ]]; then files+=("$path"); fi
  done
  ((${#files[@]}))
}

# Prints the nearest folder above a file that holds a file of some name.
folder_with() {
  local folder=$2
  until [[ $folder == . ]]; do
    folder=$(dirname "$folder")
    [[ -f $folder/$1 ]] && echo "$folder" && return
  done
  return 1
}

name_of() { sed -n 's/^name = "\(.*\)"/\1/p' "$1/manifest.toml"; }

# With --check it changes nothing, and fails on a file that it would change.
format_chosen() {
  local check=("$@") untidy
  if pick '\.[ch]pp$'; then
    need clang-format-19
    if (($#)); then
      attempt clang-format-19 --dry-run --Werror "${files[@]}"
    else
      clang-format-19 -i "${files[@]}"
    fi
  fi
  if pick '\.rs$'; then
    need_rust_linters
    attempt rustfmt --edition "$(sed -n 's/^edition = "\(.*\)"/\1/p' Cargo.toml)" \
      "${check[@]}" "${files[@]}"
  fi
  if pick '\.pyi?$'; then
    need_python_tools
    (($#)) || "$venv/bin/ruff" check --quiet --force-exclude --select I --fix "${files[@]}"
    attempt "$venv/bin/ruff" format --quiet --force-exclude "${check[@]}" "${files[@]}"
  fi
  if pick '\.(js|tsx?|css|html)$'; then
    need_editor_tools
    attempt "$node_tools/prettier" --print-width 100 --log-level warn "${check[@]:---write}" "${files[@]}"
  fi
  if pick '\.go$'; then
    need_go
    (($#)) || gofmt -w "${files[@]}"
    untidy=$(gofmt -d "${files[@]}") || true
    [[ -z $untidy ]] || echo "$untidy"
    attempt test -z "$untidy"
  fi
}

lint_shell() {
  pick '^dev$|^\.ci/run$|\.sh$' || return 0
  need_program shellcheck
  attempt shellcheck --external-sources "${files[@]}"
}

lint_python() {
  pick '\.pyi?$' || return 0
  need_python_tools
  attempt "$venv/bin/ruff" check --quiet --force-exclude "${files[@]}"
  pick '^(bridges|examples|plugins|tools)/.*\.py$' || return 0
  # Where an editable install puts the protocol's modules too.
  need protobuf-compiler
  protoc -Iproto --python_out=bridges/python --pyi_out=bridges/python proto/holm/v1/*.proto
  touch bridges/python/holm/v1/__init__.py
  attempt "$venv/bin/mypy"
  pick '^examples/.*/plugin\.py$' || return 0
  build_with_tests all
  local file
  for file in "${files[@]}"; do attempt mypy_package "$file"; done
}

# A package's `deps` are generated, so its game is built first.
mypy_package() {
  local game
  game=$(folder_with game.toml "$1")
  CXX="ccache ${CXX:-c++}" build/bin/holm -C "$game" build >/dev/null || return
  MYPYPATH=$game/build/work/$(name_of "$(dirname "$1")")/include \
    "$venv/bin/mypy" --no-error-summary "$1"
}

# A package needs the crates that holm supplies, so it is built in a game of its own first, where
# its siblings are its dependencies. Cargo sees it through links, and writes nothing beside it.
clippy_package() {
  local package=$PWD/$1 game=$PWD/build/lint/${1//\//-} name
  name=$(name_of "$package")
  rm -rf "$game/crate"
  mkdir -p "$game/crate"
  local source=../../../$1 work=$game/build/work/$name
  # A shipped one is built once for all games.
  if [[ $1 == plugins/* ]]; then
    source=$name work=$PWD/build/shipped/work/$name
  else
    ln -sfT "$(dirname "$package")" "$game/plugins"
  fi
  printf 'name = "lint"\nplugins = ["%s"]\n' "$source" >"$game/game.toml"
  CXX="ccache ${CXX:-c++}" build/bin/holm -C "$game" build >/dev/null || return
  ln -s "$package"/* "$game/crate"
  cp --remove-destination "$work/cargo/Cargo.lock" "$game/crate"
  sed '/^\[profile.release.package/,$d' "$work/cargo/config.toml" >"$game/cargo.toml"
  # Those in tests/ use the package's own types, for which only `holm test` makes a crate.
  rm -f "$game/crate/tests"
  cargo clippy --quiet --release --all-targets --manifest-path "$game/crate/Cargo.toml" \
    --config "$game/cargo.toml" --target-dir build/shipped/cargo -- -D warnings
}

lint_rust() {
  pick '\.rs$' || return 0
  need_rust_linters
  local file package packages=()
  for file in "${files[@]}"; do
    if package=$(folder_with manifest.toml "$file"); then packages+=("$package"); fi
  done
  if pick '^bridges/rust/'; then
    attempt workspace_cargo clippy --quiet --all-targets -- -D warnings
  fi
  if pick '^tests/benchmarks/peers/'; then attempt peers_cargo clippy --quiet -- -D warnings; fi
  ((${#packages[@]})) || return 0
  build_with_tests all
  readarray -t packages < <(printf '%s\n' "${packages[@]}" | sort -u)
  for package in "${packages[@]}"; do attempt clippy_package "$package"; done
}

# A package's build.sh generates the protocol's code, and then runs `go` with what it is given.
lint_go() {
  pick '\.go$' || return 0
  need_go
  need protobuf-compiler
  local folder
  while IFS= read -r folder; do
    attempt env -C "$folder" HOLM_INCLUDE_PATH="$PWD/proto" sh build.sh vet
  done < <(dirname "${files[@]}" | sort -u)
}

lint_scripts() {
  pick '\.(js|tsx?)$' || return 0
  need_editor_tools
  attempt "$node_tools/eslint" --config tools/editor/eslint.config.js --max-warnings 0 "${files[@]}"
  if pick '\.tsx?$'; then attempt "$node_tools/tsc" --project tools/editor; fi
}

lists() { grep -qsF "/$2\"" "$1/compile_commands.json"; }

# Prints each unit of a CMake tree that compiles a source.
units_with() {
  if lists "$1" "$2"; then echo "$2"; fi
  sed -n 's|^ *"file": "\(.*/Unity/.*\)",\?$|\1|p' "$1/compile_commands.json" |
    xargs -r -d '\n' grep -lF "/$2\"" || true
}

# Pairs of a folder with a compile_commands.json, and a source that it lists.
tidy_jobs=()

# Prints the source through which a file is linted: itself, a header's own, or one that includes the
# header, directly or not.
source_for() {
  local folder=${1%/*} name=${1##*/} kind includer
  [[ -f ${1%.?pp}.cpp ]] && echo "${1%.?pp}.cpp" && return
  for kind in cpp hpp; do
    # Only a file in the same folder leaves out the folder's name.
    includer=$(
      grep -slF "#include \"$name\"" "$folder"/*."$kind" || true
      git grep --untracked -lE "^#include [<\"](.*/)?${folder##*/}/$name" -- "*.$kind"
    ) || true
    [[ $includer ]] && source_for "${includer%%$'\n'*}" && return
  done
  return 0
}

plan_tidy() {
  local chosen=("${chosen_for_tidy[@]}")
  pick '\.[ch]pp$' || return 0
  need clang-tidy-22
  build_with_tests holm_proto_headers
  local file game package tree unit
  local -A built=() seen=()
  for file in "${files[@]}"; do
    file=$(source_for "$file")
    [[ -f $file && ! -v seen[$file] ]] || continue
    seen[$file]=yes
    tree=build
    package=$(folder_with manifest.toml "$file") || package=
    if [[ $file =~ ^(plugins|renderer)/ ]]; then
      [[ -v built[shipped] ]] || { ninja -C build && build_shipped; }
      built[shipped]=yes
      tree=build/every-package/build
      [[ ! -f $package/CMakeLists.txt ]] || tree=$(echo "build/shipped/work/$(name_of "$package")"/cmake/*)
    fi
    if unit=$(units_with "$tree" "$file" | sed 1!d) && [[ $unit ]]; then
      [[ $unit != "$file" && -v seen[$unit] ]] || tidy_jobs+=("$tree" "$unit")
      seen[$unit]=yes
      continue
    fi
    # Packages are built by holm, which generates the headers that they include.
    game=$(folder_with game.toml "$file") || game=examples/shop
    if [[ ! -v built[$game] ]]; then
      ((${#built[@]})) || ninja -C build holm
      attempt env CXX="ccache ${CXX:-c++}" build/bin/holm -C "$game" build
      built[$game]=yes
    fi
    if lists "$game/build" "$file"; then
      # A package's tests include its own types, for which only their build makes a header.
      if [[ $package && $file == "$package"/tests/* ]]; then
        attempt build/bin/holm -C "$game" test "$(name_of "$package")" -- --gtest_list_tests
      fi
      tidy_jobs+=("$game/build" "$file")
    else
      echo "dev: clang-tidy leaves out $file, which no build compiles"
    fi
  done
}

tidy() {
  ((${#tidy_jobs[@]})) || return 0
  printf '%s\0' "${tidy_jobs[@]}" |
    nice -n 19 xargs -0 -n 2 -P "$(nproc)" clang-tidy-22 --quiet -p 2>&1 |
    sed '/^[0-9]* warnings\? generated\.$/d'
}

lint_all_but_cpp() {
  format_chosen --check
  lint_shell
  lint_python
  lint_rust
  lint_go
  lint_scripts
}
