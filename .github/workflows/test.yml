name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-dotnet@v4
        with:
          global-json-file: global.json
      - run: dotnet test
      - run: dotnet publish samples/KnownAnswers -p:PublishAot=true --use-current-runtime -o artifacts/aot
      - run: artifacts/aot/KnownAnswers
        shell: bash
      - run: dotnet pack -o artifacts
