version: "2"

run:
  build-tags: [bench]
  allow-serial-runners: true

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gochecknoinits
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - wastedassign

  settings:
    depguard:
      rules:
        hooks:
          files: ["${base-path}/hooks/**"]
          deny:
            - { pkg: git-tenon/cmd, desc: imports run cmd -> hooks -> engine -> gitstate }
        engine:
          files: ["${base-path}/engine/**"]
          deny:
            - { pkg: git-tenon/cmd, desc: imports run cmd -> hooks -> engine -> gitstate }
            - { pkg: git-tenon/hooks, desc: imports run cmd -> hooks -> engine -> gitstate }
        gitstate:
          files: ["${base-path}/gitstate/**"]
          list-mode: lax
          allow: [git-tenon/gitstate, git-tenon/engine/testenv]
          deny:
            - { pkg: git-tenon/, desc: gitstate is the lowest layer }
        no-git:
          files:
            - "${base-path}/engine/workflow/**"
            - "${base-path}/engine/change/**"
            - "${base-path}/engine/guard/**"
            - "${base-path}/hooks/install/**"
          deny:
            - { pkg: git-tenon/gitstate, desc: this package works on values and never talks to git }
        processes:
          files:
            - $all
            - "!$test"
            - "!${base-path}/gitstate/**"
            - "!${base-path}/engine/command/**"
            - "!${base-path}/engine/testenv/**"
            - "!${base-path}/scripts/**"
          deny:
            - { pkg: os/exec, desc: git starts in gitstate and users' commands in engine/command }
        product:
          files: [$all, "!$test", "!${base-path}/scripts/**"]
          deny:
            - { pkg: git-tenon/engine/testenv, desc: it would link the testing package into the binary }
    errcheck:
      exclude-functions: [(*os.File).Close, (io.Closer).Close, (io.ReadCloser).Close, fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    nolintlint:
      require-explanation: true
      require-specific: true

  exclusions:
    rules:
      - { linters: [errcheck], source: '^\s*defer os\.Remove(All)?\(' }

formatters:
  enable: [gofumpt]
  settings:
    gofumpt:
      module-path: git-tenon

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
