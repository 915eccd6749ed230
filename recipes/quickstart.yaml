format: 1
summary: A tiny model learns when to stop, in minutes on a laptop and with no download
model: tiny
tiny: { layers: 2, width: 64 }
device: cpu
maxTokens: 4
tasks:
  - env: mechanism/stopping
    level: 1
    set: { style: terse }
heldOut: { count: 500, every: 100 }
stages:
  - name: warm
    type: sft
    players: { honest: 0.2, random: 0.8 }
    # With fewer, the model may not yet read the offers, and GRPO can settle on a blind rule.
    count: 5000
    batch: 16
    learningRate: 3.0e-3
    warmup: 10
    decay: linear
  - type: grpo
    steps: 200
    groups: 16
    samples: 8
    divideBySpread: false
    kl: 0.02
    learningRate: 1.0e-3
    warmup: 10
    decay: linear
