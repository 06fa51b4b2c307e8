version: "2"
run:
  build-tags: [peers]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [terraform-provider-holdfast]
linters:
  enable: [bodyclose, depguard, errorlint, forbidigo, gosec, misspell, nilnil, noctx, nolintlint, unconvert, unparam]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln, (io.Closer).Close, os.RemoveAll]
    gosec:
      # Reading the files and running the CLI that the user names is the job.
      excludes: [G204, G304, G702, G703]
    nolintlint:
      require-explanation: true
      require-specific: true
    staticcheck:
      dot-import-whitelist: [terraform-provider-holdfast/internal/testbed]
    forbidigo:
      forbid:
        - pattern: \.RemoveResource$
          msg: only the lifecycle may take an object out of the state, on the presence package's verdict
    depguard:
      rules:
        gophercloud:
          files: ["!**/internal/neutron/**"]
          deny:
            - { pkg: github.com/gophercloud, desc: only the Neutron back end speaks to OpenStack }
        go-ovh:
          files: ["!**/internal/ovh/**"]
          deny:
            - { pkg: github.com/ovh, desc: only the OVHcloud back end speaks to its API }
        back-ends:
          files: ["!**/internal/provider/**"]
          deny:
            - { pkg: terraform-provider-holdfast/internal/neutron, desc: use cloud.Backend; only the provider chooses one }
            - { pkg: terraform-provider-holdfast/internal/ovh, desc: use cloud.Backend; only the provider chooses one }
        no-terraform-below-the-lifecycle:
          files:
            - "**/internal/{cloud,presence,inventory,importid,neutron,ovh,osconfig,transport}/**"
          deny:
            - { pkg: github.com/hashicorp/terraform-plugin-framework, desc: report a cloud.Error instead }
            - { pkg: terraform-provider-holdfast/internal/kind, desc: imports point the other way }
        no-http-in-the-decision:
          files: ["**/internal/{cloud,presence,inventory,lifecycle}/**"]
          deny:
            - { pkg: net/http, desc: no status code leaves a back end }
        no-fakes-in-the-release:
          files: ["!$test", "!**/internal/{testbed,faultproxy,dev}/**"]
          deny:
            - { pkg: terraform-provider-holdfast/internal/fakecloud, desc: the release binary holds no fake cloud }
            - { pkg: terraform-provider-holdfast/internal/faultproxy, desc: the release binary holds no fake cloud }
  exclusions:
    rules:
      - path: internal/lifecycle/read\.go
        linters: [forbidigo]
      - path: internal/(fakecloud|faultproxy|contract)/
        text: G101|G705 # made-up credentials, and replies that a test dictates
        linters: [gosec]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
