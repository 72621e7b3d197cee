# Save as .github/workflows/tenon.yml, and make the check "verify" required.
name: tenon

# pull_request_target runs this file as the base has it, so a pull request cannot
# edit its own gate. The job never checks out or runs the pull request's code:
# do not add --rerun here.
#
# Pushing an approval starts no run. After one, re-run the job, or add or remove
# any label.
on:
  pull_request_target:
    types: [opened, reopened, synchronize, edited, labeled, unlabeled]

permissions:
  contents: read

concurrency:
  group: tenon-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  verify:
    runs-on: ubuntu-latest
    env:
      BASE: ${{ github.event.pull_request.base.ref }}
      HEAD: ${{ github.event.pull_request.head.sha }}
      NUMBER: ${{ github.event.pull_request.number }}
      FORK: ${{ github.event.pull_request.head.repo.full_name != github.repository && github.event.pull_request.head.repo.clone_url || '' }}
      # Only while the bot itself made the latest push: anyone can add to its branch.
      BOT: ${{ github.event.pull_request.user.login == 'dependabot[bot]' && github.actor == 'dependabot[bot]' }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0

      # Set the repository variable TENON_INSTALL to the command that puts your
      # build of git-tenon on PATH.
      - name: Install git-tenon
        env:
          INSTALL: ${{ vars.TENON_INSTALL }}
        run: bash -ec "${INSTALL:?set the variable TENON_INSTALL}"

      - name: Fetch the work and the state
        run: git fetch origin "refs/pull/$NUMBER/head" 'refs/tenon/*:refs/tenon/*' 'refs/notes/*:refs/notes/*'

      - name: Verify
        run: |
          args=(--base "refs/remotes/origin/$BASE" --head "$HEAD")
          [ -z "$FORK" ] || args+=(--remote "$FORK")
          [ "$BOT" != true ] || args+=(--exempt "dependency update by Dependabot")
          git tenon verify "${args[@]}" --format markdown >>"$GITHUB_STEP_SUMMARY" || true
          git tenon verify "${args[@]}" --format github
