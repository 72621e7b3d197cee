# Every guard here sits on an edge or says `enforce: exit`, so work in progress
# can be committed and pushed in any step.
name: default
description: A short Track for small fixes, and spec-first Tracks for product, frontend and backend work.
openspec: true
tracks:
  lite:
    label: Small fix
    spec: none
    route:
      keywords: [fix, fixes, bug, bugfix, hotfix, typo, typos, spelling, wording, comment, comments, readme,
                 rename, tweak, adjust, correct, tidy, cleanup, clean up, refactor, remove, delete, small, minor]
      exclude: [architecture, redesign, rewrite, cross-module, full-stack, migration, migrations, migrate, schema,
                database, auth, authentication, authorization, permission, permissions, dependency, dependencies,
                upgrade, release, deploy, research, competitor, competitors, PRD, requirements]
      priority: 500
    steps:
      - id: open
        label: Open
        prompt: |
          Say in one sentence what will be different, and which check will show it. Then run `git tenon advance`.
          If the work touches an API contract, authentication, dependencies or a migration, it is too big for
          this Track: run `git tenon transition scope-expanded` and start a Change on another one.
        transitions:
          - event: open-complete
            to: build
          - &escalate
            event: scope-expanded
            to: escalated
            actions:
              - type: archive-run

      - id: build
        label: Build
        prompt: |
          Write a test that fails, make it pass, and commit. Then run `git tenon test run` and `git tenon advance`.
          If diff-risk fails, the work has outgrown this Track: run `git tenon transition scope-expanded`.
        skills:
          - id: tenon-build
        test: changed
        tests:
          - id: diff-risk
            direction: diff-risk
            label: Risk of the change
            pass:
              metrics:
                - {name: files_changed, max: 8}
                - {name: auth_files, max: 0}
                - {name: contract_files, max: 0}
                - {name: dependency_files, max: 0}
                - {name: migration_files, max: 0}
                - {name: deleted_tests, max: 0}
                - {name: protected_test_files, max: 0}
        transitions:
          - event: build-complete
            to: verify
            actions:
              - type: freeze-build-sha
          - *escalate

      - id: verify
        label: Verify
        gate: review
        prompt: |
          Run `git tenon test run`. A person then reads `git tenon review show` and approves with
          `git tenon review acknowledge`. The code is frozen here: to change it, take the event verify-fail.
        skills:
          - id: tenon-verify
        test: full
        transitions:
          - event: verify-pass
            to: done
            guards:
              - type: build-head-unchanged
            actions:
              - type: mark-verification-passed
              - type: archive-run
          - &back-to-build
            event: verify-fail
            to: build
            actions:
              - type: mark-verification-failed
          - *escalate

      - id: done
        label: Done

      - id: escalated
        label: Escalated

  pm:
    label: Product
    route:
      keywords: [PRD, product, requirements, research, market, competitor, competitors, business model, pricing,
                 roadmap, user persona, persona, user journey, user story, prototype, wireframe, flowchart]
      priority: 100
    automation:
      eligible: true
      enqueue_after_spec: true
    steps:
      - &open
        id: open
        label: Open
        prompt: |
          Write proposal.md in this Change's folder under openspec/changes/, with the sections "## Why" and
          "## What Changes". Commit it, then run `git tenon advance`.
        skills:
          - id: tenon-propose
        transitions:
          - event: open-complete
            to: explore
            guards:
              - type: required-output
                path: openspec/changes/{change}/proposal.md
              - type: tasks-through-step

      - &explore
        id: explore
        label: Explore
        gate: review
        prompt: |
          Study what exists and weigh the options. Write the choice and its reasons to design.md, beside the
          proposal, and commit it. A person approves with `git tenon review acknowledge`.
        skills:
          - id: tenon-explore
        transitions:
          - event: explore-complete
            to: spec
            guards:
              - type: required-output
                path: openspec/changes/{change}/design.md
              - type: tasks-through-step

      - &spec
        id: spec
        label: Spec
        gate: review
        prompt: |
          Beside the proposal, write the requirements and their scenarios to specs/<capability>/spec.md, and the
          work as check boxes in tasks.md. Commit them. A person approves with `git tenon review acknowledge`.
        skills:
          - id: tenon-spec
        transitions:
          - event: spec-complete
            to: build
            guards:
              - type: required-output
                path: openspec/changes/{change}/specs/*/spec.md
              - type: tasks-at-least
                n: 1
              - type: tasks-through-step

      - &build
        id: build
        label: Build
        prompt: |
          Build a prototype that shows each scenario of the spec. Tick the tasks, commit, and run `git tenon advance`.
          Verify needs a test catalog and takes no new files: if there is none, commit the one from `git tenon test init` now.
          If the spec turns out to be wrong, run `git tenon transition requirements-changed`.
        skills:
          - id: tenon-prototype
        transitions:
          - event: build-complete
            to: verify
            guards:
              - type: tasks-through-step
              - type: dependencies-ended
              - type: not-afk-queued
            actions:
              - type: freeze-build-sha
          - event: requirements-changed
            to: spec

      - &verify
        id: verify
        label: Verify
        gate: review
        prompt: |
          Check each scenario, write what you saw to verification.md beside the proposal, commit it, and run
          `git tenon test run`. A person approves with `git tenon review acknowledge`.
          The code is frozen from here on: to change it, take the event verify-fail.
        skills:
          - id: tenon-verify
        test: changed
        transitions:
          - event: verify-pass
            to: ship
            guards:
              - type: build-head-unchanged
              - type: required-output
                path: openspec/changes/{change}/verification.md
              - type: tasks-through-step
            actions:
              - type: mark-verification-passed
          - *back-to-build

      - &ship
        id: ship
        label: Ship
        prompt: |
          Push the branch and hand it over for merging, then run `git tenon advance`.
          If the code has to change again, run `git tenon transition verify-fail`.
        skills:
          - id: tenon-ship
        transitions:
          - event: ship-complete
            to: archive
            guards:
              - type: build-head-unchanged
              - type: spec-migration-applied
              - type: tasks-through-step
          - *back-to-build

      - &archive
        id: archive
        label: Archive
        prompt: Run `git tenon task finish`. It moves the Change's documents to openspec/changes/archive/.
        guards:
          - type: build-head-unchanged
            enforce: exit
        transitions:
          - *back-to-build

  frontend:
    label: Frontend
    route:
      keywords: [frontend, front-end, UI, web, page, pages, screen, component, components, button, buttons, form,
                 forms, layout, modal, dialog, menu, theme, dark mode, responsive, accessibility, CSS, HTML,
                 React, Vue, Svelte, Next, Tailwind, shadcn, .tsx, .jsx, .vue]
      priority: 300
    automation:
      eligible: true
    steps:
      - *open
      - *explore
      - &tested-spec
        <<: *spec
        test: plan
      - &tested-build
        <<: *build
        prompt: |
          Work through tasks.md, test first, ticking each task as you commit it. Then run `git tenon test run` and
          `git tenon advance`. If the spec turns out to be wrong, run `git tenon transition requirements-changed`.
        skills:
          - id: tenon-build
        test: changed
      - <<: *verify
        skills:
          - id: tenon-check-ui
          - id: tenon-verify
        test: full
      - *ship
      - *archive

  backend:
    label: Backend
    route:
      keywords: [backend, back-end, API, endpoint, endpoints, service, microservice, server, controller, REST,
                 GraphQL, gRPC, database, SQL, Postgres, schema, migration, queue, cache, auth, authentication,
                 Golang, Python, Java, Rust, NestJS]
      priority: 200
      fallback: true
    automation:
      eligible: true
    steps:
      - *open
      - *explore
      - *tested-spec
      - *tested-build
      - <<: *verify
        test: full
      - *ship
      - *archive
