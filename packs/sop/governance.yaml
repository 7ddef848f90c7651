presets:
  publish: ask
