# From the paper: GRPO on 6,000 tasks, an even mix of short, medium and long. All else is our choice.
format: 1
summary: "EvolveScaler: GRPO on an even mix of short, medium and long histories"
model: Qwen/Qwen3-4B-Instruct-2507
maxTokens: 8192
jobs: 64
gradientCheckpointing: true
tasks: [{ env: history, level: 2-4 }]
stages:
  - type: grpo
    steps: 250
    groups: 24
    samples: 8
    learningRate: 1.0e-6
