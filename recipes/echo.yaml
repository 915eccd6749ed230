# From the paper: the model, 8 critiques, eta and the learning rate. The tasks and all else are our choice.
format: 1
summary: "ECHO: a policy and a critic that learn together"
model: Qwen/Qwen3-4B
maxTokens: 4096
jobs: 64
gradientCheckpointing: true
tasks: [{ env: mechanism/train, level: 1-2 }]
stages:
  - type: echo
    steps: 200
    groups: 16
    samples: 8
    eta: 0.1
    kl: 1.0e-3
    learningRate: 1.0e-6
    criticMaxTokens: 2048
