# Copy this into a wrapper's repository and include it from .gitlab-ci.yml. Set the CI/CD variables CLCOMPAT_URL (the
# git URL of clcompat) and CLCOMPAT_REF (a tag or commit, so that the tests change only when you choose).
# It reads two files of yours, which clcompat's docs/ci.md explains: clcompat.toml and clcompat-baseline.toml.
.clcompat:
  stage: test
  before_script:
    - apt-get update && apt-get install -y --no-install-recommends ca-certificates git
    - git clone "$CLCOMPAT_URL" /opt/clcompat
    - git -C /opt/clcompat checkout "$CLCOMPAT_REF"

clcompat-test:
  extends: .clcompat
  image:
    name: mambaorg/micromamba:debian12-slim
    entrypoint: [""]
    docker:
      user: root
  parallel: 3
  variables:
    WRAPPER: my-wrapper # Its name in your clcompat.toml.
  script:
    - /opt/clcompat/ci/setup-drivers --out /opt/drivers.toml
    # Build your wrapper here, if it needs building.
    # Status 1 is left to the gate job, which sees all the shards.
    - >-
      /opt/clcompat/clcompat run --config /opt/drivers.toml --config clcompat.toml --wrapper "$WRAPPER"
      --baseline clcompat-baseline.toml --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL"
      --out "shards/$CI_NODE_INDEX" || test $? -eq 1
  artifacts:
    when: always
    paths:
      - shards/*/results.json

clcompat-gate:
  extends: .clcompat
  image: debian:12
  needs: [clcompat-test]
  when: always
  script:
    - /opt/clcompat/clcompat report shards/* --out clcompat-out
  artifacts:
    when: always
    paths:
      - clcompat-out
    reports:
      junit: clcompat-out/junit.xml
