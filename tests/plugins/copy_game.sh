#!/bin/sh
# copy_game.sh FROM TO: gives TO exactly the files of the game in FROM, and keeps its own builds.
set -eu
mkdir -p "$2"
find "$2" -mindepth 1 -maxdepth 1 ! -name build -exec rm -r {} +
find "$1" -mindepth 1 -maxdepth 1 ! -name build -exec cp -R -t "$2" {} +
