#!/bin/sh
# How repository.bundle was made, by the git-tenon that froze format 1. Never run
# it over that file: the point is that later versions did not write it.
#
#     make.sh BUNDLE
set -eu
bundle=$(realpath "$1")
HOME=$(mktemp -d)
trap 'rm -rf "$HOME"' EXIT
cd "$HOME"
export HOME TENON_TRUST=1 GIT_CONFIG_NOSYSTEM=1
git config --global user.name Author
git config --global user.email author@example.com
git config --global init.defaultBranch main
ssh-keygen -q -t ed25519 -N '' -C reviewer -f key

commit() {
	mkdir -p "$(dirname "$1")"
	echo "$2" >"$1"
	git add .
	git commit --quiet --message "Write $1"
}

git init --quiet --bare origin.git
git init --quiet author
cd author
git remote add origin ../origin.git
mkdir -p .pipeline/workflows .warden/workflows .tenon/tests
cat >.pipeline/workflows/whole.yaml <<'END'
name: whole
journal: true
tracks:
  all:
    automation: {eligible: true}
    steps:
      - id: plan
        prompt: Write the plan.
        skills: [{id: planner}]
        guards:
          - {type: required-output, path: "plans/{change}.md", enforce: exit}
          - {type: dependencies-ended}
        transitions: [{event: planned, to: build}]
      - id: build
        test: full
        tests: [{id: size, direction: code-size}]
        agents:
          reviewers: [{agent: security}]
        guards:
          - {type: command, run: test -s code.txt, enforce: exit}
          - {type: protected-paths, paths: [.pipeline]}
        transitions: [{event: built, to: verify, actions: [{type: freeze-build-sha}]}]
      - id: verify
        gate: review
        guards: [{type: build-head-unchanged, field: build_sha}]
        transitions: [{event: rejected, to: build, actions: [{type: mark-verification-failed}]}]
END
cat >.tenon/tests/catalog.yaml <<'END'
schema: tenon-test-catalog/v1
suites:
  - {id: unit, kind: unit, command: grep -q works code.txt}
END
cat >WORKFLOW.md <<'END'
---
workspace: {root: .agents}
agent: {command: "true", max_turns: 1}
---
Work on {{ change }}.
END
echo 'steps: [{kind: command, ref: "true"}]' >.warden/workflows/nothing.yaml
echo "reviewer@example.com $(cat ../key.pub)" >.tenon/allowed_signers
echo 'policy: {approvals: {allowed_signers: .tenon/allowed_signers}}' >.tenon/config.yaml
commit code.txt 'It does nothing.'
git push --quiet origin main
git clone --quiet --config user.name=Reviewer --config user.email=reviewer@example.com \
	--config gpg.format=ssh --config user.signingKey="$HOME/key" ../origin.git ../reviewer

# dropped: ended twice.
git tenon init dropped --workflow simple --branch dropped
git tenon task terminate --yes
git tenon task reopen dropped
git tenon task terminate --yes --reason 'Not needed.'

# open: still active, and given up by a runner.
git tenon init open --workflow whole --track all --branch open
git switch --quiet main
git tenon afk enqueue open
git tenon afk cancel open
git tenon afk enqueue open
git tenon afk run --once || true

# whole: to the end, with a return on the way, in two clones.
git switch --quiet --create first
commit plans/early.txt 'From before the Change.'
git tenon init draft --workflow whole --track all --title 'Every kind of event'
git tenon task adopt
git tenon task rename whole
git branch whole
git tenon task bind whole whole
git switch --quiet whole
git tenon task add-dep open
git tenon task remove-dep open
git tenon task add-dep dropped
git tenon set colour red
git tenon set colour blue
git tenon undo
git tenon journal story SHOP-1 --title 'A story' --status Done
git tenon journal decision 'Keep it small.' --rationale 'It is a fixture.'
git tenon journal learning 'Formats last.'
git tenon skill start planner
commit plans/whole.md 'The plan.'
git tenon skill "done" planner
git tenon advance
git tenon document read all
git tenon run nothing

build() {
	commit code.txt "$1"
	git push --quiet origin whole
	git tenon sync
	git tenon test run
	git tenon review report security --finding 'low: a vague name'
	git tenon advance
	git tenon sync
}
build 'It works.'
git tenon review request
git tenon review revoke
git tenon sync
git -C ../reviewer tenon review acknowledge whole --sync --event rejected --comment 'Say more.'
git tenon sync
git tenon transition rejected
build 'It works, and says so.'
git -C ../reviewer tenon review acknowledge whole --sync
git tenon journal comment 'Written while the reviewer approved.'
git tenon sync
git tenon task finish
git add .
git commit --quiet --message 'Archive the Journal'
git push --quiet origin whole open dropped
git tenon sync

git -C ../origin.git bundle create "$bundle" --all
