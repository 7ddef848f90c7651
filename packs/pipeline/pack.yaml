name: pipeline
version: 1.0.0
description: Advice, a plan, its review, the build and an independent check, always in that order.
lead: conductor
sections: [What you own, How you work, What you hand back, What you never do]
# Add your other hosts under `models` in the config, as in `quick: { opencode: vendor/model }`.
models:
  visual: { claude-code: sonnet }
  inventive: { claude-code: opus }
  hard-logic: { claude-code: opus }
  deep-work: { claude-code: opus }
  quick: { claude-code: haiku }
  writing: { claude-code: sonnet }
  general-light: { claude-code: sonnet }
  general-heavy: { claude-code: opus }
