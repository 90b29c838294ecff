version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, misspell, unconvert, bodyclose]
  exclusions:
    presets: [std-error-handling]
  settings:
    staticcheck:
      # ST1005: errors are read by users and may open with a name or a path.
      checks: [all, -ST1000, -ST1005, -QF1001, -QF1008]
    # Imports run downward: cmd, bench, wiki, retrieve, provenance, chunk, internal.
    depguard:
      rules:
        bench:
          files: ["${base-path}/bench/**"]
          deny:
            - pkg: github.com/ibid-wiki/ibid/cmd
        wiki:
          files: ["${base-path}/wiki/**"]
          deny:
            - pkg: github.com/ibid-wiki/ibid/cmd
            - pkg: github.com/ibid-wiki/ibid/bench
        retrieve:
          files: ["${base-path}/retrieve/**"]
          deny:
            - pkg: github.com/ibid-wiki/ibid/cmd
            - pkg: github.com/ibid-wiki/ibid/bench
            - pkg: github.com/ibid-wiki/ibid/wiki
        provenance:
          files: ["${base-path}/provenance/**"]
          deny:
            - pkg: github.com/ibid-wiki/ibid/cmd
            - pkg: github.com/ibid-wiki/ibid/bench
            - pkg: github.com/ibid-wiki/ibid/wiki
            - pkg: github.com/ibid-wiki/ibid/retrieve
        chunk:
          files: ["${base-path}/chunk/**"]
          deny:
            - pkg: github.com/ibid-wiki/ibid/cmd
            - pkg: github.com/ibid-wiki/ibid/bench
            - pkg: github.com/ibid-wiki/ibid/wiki
            - pkg: github.com/ibid-wiki/ibid/retrieve
            - pkg: github.com/ibid-wiki/ibid/provenance
        internal:
          files: ["${base-path}/internal/**"]
          deny:
            - pkg: github.com/ibid-wiki/ibid/cmd
            - pkg: github.com/ibid-wiki/ibid/bench
            - pkg: github.com/ibid-wiki/ibid/wiki
            - pkg: github.com/ibid-wiki/ibid/retrieve
            - pkg: github.com/ibid-wiki/ibid/provenance
            - pkg: github.com/ibid-wiki/ibid/chunk
formatters:
  enable: [gofmt]
