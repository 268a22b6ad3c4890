# Copy this to .github/workflows/clcompat.yml in a wrapper's repository, and set the repository variables
# CLCOMPAT_URL (the git URL of clcompat) and CLCOMPAT_REF (a tag or commit, so that the tests change only when you
# choose). It reads two files of yours, which clcompat's docs/ci.md explains: clcompat.toml and clcompat-baseline.toml.
name: clcompat

on: [push, pull_request]

permissions:
  contents: read

env:
  CLCOMPAT_URL: ${{ vars.CLCOMPAT_URL }}
  CLCOMPAT_REF: ${{ vars.CLCOMPAT_REF }}
  WRAPPER: my-wrapper # Its name in your clcompat.toml.

jobs:
  test:
    runs-on: ubuntu-latest
    container:
      image: mambaorg/micromamba:debian12-slim
      options: --user root
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v4
      - name: Fetch clcompat
        run: &fetch |
          apt-get update && apt-get install -y --no-install-recommends ca-certificates git
          git clone "$CLCOMPAT_URL" /opt/clcompat
          git -C /opt/clcompat checkout "$CLCOMPAT_REF"
      - name: Set up the drivers
        run: /opt/clcompat/ci/setup-drivers --out /opt/drivers.toml
      # Build your wrapper here, if it needs building.
      - name: Run one shard
        # Status 1 is left to the gate job, which sees all the shards.
        run: >-
          /opt/clcompat/clcompat run --config /opt/drivers.toml --config clcompat.toml --wrapper "$WRAPPER"
          --baseline clcompat-baseline.toml --shard ${{ matrix.shard }}/${{ strategy.job-total }}
          --out shard || test $? -eq 1
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: clcompat-shard-${{ matrix.shard }}
          path: shard/results.json

  gate:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Fetch clcompat
        run: *fetch
      - uses: actions/download-artifact@v4
        with:
          pattern: clcompat-shard-*
          path: shards
      - name: Merge the shards and judge them
        run: |
          /opt/clcompat/clcompat report shards/* --out clcompat-out || status=$?
          cat clcompat-out/summary.md >> "$GITHUB_STEP_SUMMARY"
          exit "${status:-0}"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: clcompat-report
          path: clcompat-out
