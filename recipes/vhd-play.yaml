# From the paper: the model, and every setting of the stage. The levels and the limits on memory are our choice.
format: 1
summary: "VHD-Play: GRPO on solved mechanisms, with no division by the spread and no KL"
model: Qwen/Qwen3.6-35B-A3B
maxTokens: 8192
jobs: 72
gradientCheckpointing: true
tasks: [{ env: mechanism/train, level: all }]
heldOut: { count: 300, every: 17 }
stages:
  - type: grpo
    steps: 34
    groups: 64
    samples: 16
    oversample: 2
    divideBySpread: false
    clip: 4.0e-3
    learningRate: 2.0e-6
