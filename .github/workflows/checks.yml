name: Checks

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: python:3.11-bookworm # the oldest Python and compilers
      options: --security-opt seccomp=unconfined # the sanitizers turn off address randomisation
    steps:
      - uses: actions/checkout@v4
      - run: bash .ci/run
