version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck and unused
  enable:
    - depguard
    - nolintlint
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    # The direction of imports, which docs/architecture.md explains. Tests are exempt.
    depguard:
      rules:
        sdk:
          files: ["${config-path}/sdk/*.go", "${config-path}/sdk/float80/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/tieout/tieout/sdk/float80$]
        cmd:
          files: ["${config-path}/cmd/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/tieout/tieout/host$, github.com/tieout/tieout/formats$, github.com/tieout/tieout/ops$]
        sdk-tools:
          files: ["${config-path}/sdk/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/tieout/tieout/ }]
          allow: [github.com/tieout/tieout/sdk]
        formats:
          files: ["${config-path}/formats/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/tieout/tieout/ }]
          allow: [github.com/tieout/tieout/sdk$, github.com/tieout/tieout/sdk/float80$, github.com/tieout/tieout/formats/]
        ops:
          files: ["${config-path}/ops/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/tieout/tieout/ }]
          allow: [github.com/tieout/tieout/sdk$, github.com/tieout/tieout/sdk/float80$, github.com/tieout/tieout/ops/]
        plugins:
          files: ["${config-path}/plugins/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/tieout/tieout/ }]
          allow: [github.com/tieout/tieout/sdk$, github.com/tieout/tieout/sdk/float80$, github.com/tieout/tieout/sdk/plugin$, github.com/tieout/tieout/sdk/staging$, github.com/tieout/tieout/plugins/]
        host:
          files: ["${config-path}/host/**", "!${config-path}/host/internal/registry/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/tieout/tieout/ }]
          allow: [github.com/tieout/tieout/sdk$, github.com/tieout/tieout/sdk/float80$, github.com/tieout/tieout/sdk/staging$, github.com/tieout/tieout/host/]
        wire:
          files: ["$all", "!${config-path}/sdk/internal/wire/**", "!${config-path}/.tools/**", "!$test"]
          deny:
            - pkg: github.com/hashicorp/go-plugin
            - pkg: google.golang.org/
        job:
          files: ["${config-path}/host/internal/job/**", "${config-path}/host/internal/hint/**", "${config-path}/host/internal/suggest/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/tieout/tieout/host/internal/ }]
          allow:
            - github.com/tieout/tieout/host/internal/job
            - github.com/tieout/tieout/host/internal/hint
            - github.com/tieout/tieout/host/internal/suggest
        value:
          files: ["${config-path}/host/internal/value/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/tieout/tieout/host/internal/ }]
          allow:
            - github.com/tieout/tieout/host/internal/job
            - github.com/tieout/tieout/host/internal/value
            - github.com/tieout/tieout/host/internal/hint
            - github.com/tieout/tieout/host/internal/suggest
        storage:
          files: ["${config-path}/host/internal/storage/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/tieout/tieout/host/internal/ }]
          allow:
            - github.com/tieout/tieout/host/internal/job
            - github.com/tieout/tieout/host/internal/value
            - github.com/tieout/tieout/host/internal/storage
            - github.com/tieout/tieout/host/internal/hint
            - github.com/tieout/tieout/host/internal/suggest
        input:
          files: ["${config-path}/host/internal/input/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/tieout/tieout/host/internal/ }]
          allow:
            - github.com/tieout/tieout/host/internal/job
            - github.com/tieout/tieout/host/internal/value
            - github.com/tieout/tieout/host/internal/storage
            - github.com/tieout/tieout/host/internal/input
            - github.com/tieout/tieout/host/internal/hint
            - github.com/tieout/tieout/host/internal/suggest
        registry:
          files: ["${config-path}/host/internal/registry/**", "!$test"]
          deny:
            - pkg: github.com/tieout/tieout/host/internal/engine
            - pkg: github.com/tieout/tieout/host/internal/result
            - pkg: github.com/tieout/tieout/host/internal/output
            - pkg: github.com/tieout/tieout/host/internal/exec
            - pkg: github.com/tieout/tieout/host/internal/frontend
        engine:
          files: ["${config-path}/host/internal/engine/**", "!$test"]
          deny:
            - pkg: github.com/tieout/tieout/host/internal/result
            - pkg: github.com/tieout/tieout/host/internal/output
            - pkg: github.com/tieout/tieout/host/internal/exec
            - pkg: github.com/tieout/tieout/host/internal/frontend
            - pkg: github.com/tieout/tieout/host/internal/registry
        result:
          files: ["${config-path}/host/internal/result/**", "!$test"]
          deny:
            - pkg: github.com/tieout/tieout/host/internal/output
            - pkg: github.com/tieout/tieout/host/internal/exec
            - pkg: github.com/tieout/tieout/host/internal/frontend
            - pkg: github.com/tieout/tieout/host/internal/registry
        output:
          files: ["${config-path}/host/internal/output/**", "!$test"]
          deny:
            - pkg: github.com/tieout/tieout/host/internal/exec
            - pkg: github.com/tieout/tieout/host/internal/frontend
        exec:
          files: ["${config-path}/host/internal/exec/**", "!$test"]
          deny:
            - pkg: github.com/tieout/tieout/host/internal/frontend

formatters:
  enable:
    - gofmt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
