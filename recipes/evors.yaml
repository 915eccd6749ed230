# From the paper: the model, and a round every 5 steps. The tasks and all else are our choice.
# The paper has a judge and a model as the designer: add --set judge.model=M --set stages.grpo.evolve.designer.model=M.
format: 1
summary: "EvoRS: GRPO on open-ended tasks, with a reward that is repaired as the policy finds its holes"
model: Qwen/Qwen3-4B
maxTokens: 2048
jobs: 64
gradientCheckpointing: true
templateOptions: { enable_thinking: false }
tasks: [{ env: open, level: all }]
stages:
  - type: grpo
    steps: 100
    groups: 32
    samples: 8
    learningRate: 1.0e-6
    evolve: { every: 5 }
