#!/bin/sh
# Generates the protocol's code, and compiles the plugin against the distribution's Go libraries.
# With the argument `vet`, it checks the plugin instead.
set -eu

for tool in go protoc protoc-gen-go protoc-gen-go-grpc; do
  command -v "$tool" >/dev/null && continue
  echo "there is no $tool; install the packages that the example's README.md lists" >&2
  exit 1
done

# The .proto files name no Go package, so each is given one here.
files=
options=
for name in plugin frame snapshot systems types; do
  files="$files holm/v1/$name.proto"
  options="${options}Mholm/v1/$name.proto=holm/v1,"
done
trap 'rm -r generated' EXIT
mkdir -p generated/src
# shellcheck disable=SC2086
protoc -I "$HOLM_INCLUDE_PATH" --go_out="$options:generated/src" \
  --go-grpc_out="$options:generated/src" $files

export GO111MODULE=off GOPATH="$PWD/generated:/usr/share/gocode" CGO_ENABLED=0
if [ "${1:-}" = vet ]; then go vet -trimpath; else go build -trimpath -o fountain; fi
