format: 1
summary: SmolLM2-135M learns the answer's format, and then level-1 histories, on a CPU
model: HuggingFaceTB/SmolLM2-135M-Instruct
lora: 16
maxTokens: 12
batchTokens: 2048
jobs: 32
tasks:
  - env: history/coded
    level: 1
heldOut: { count: 48, every: 1000, temperature: 0 }
stages:
  # The random player writes "Answer:" and a number that it draws blind, so this stage can teach the format alone.
  - name: format
    type: sft
    players: { random: 1 }
    count: 12
    batch: 1
    learningRate: 5.0e-4
  - name: answers
    type: sft
    players: { reference: 1 }
    count: 64
    batch: 2
    learningRate: 5.0e-4
    decay: linear
  - type: grpo
    steps: 8
    groups: 4
    samples: 16
    learningRate: 5.0e-5
